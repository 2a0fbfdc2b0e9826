/** What Great Plan adds to the model's requests: the note, and the planning guidance. */
import { describe, expect, test } from 'vitest'
import { CODE_PRESET, refusal, ROUTES } from '../dsh/choices.ts'
import { expectRanOnce, expectStillPending, occurrences } from '../dsh/outcome.ts'
import { addPreset, isolated, row } from '../dsh/presets.ts'
import { explorationFor, PLAN, submitPlan } from '../dsh/script.ts'
import { planned, useDsh } from './host.ts'

const dsh = useDsh()

const NOTE = '跳过第 3 步 🙂\n/plan is not a command here, nor {{model}} a variable.'

describe.each(['pending', 'reopened'])('on a %s plan', kind => {
  test.each(Object.entries(ROUTES))('%s: the note arrives once, with the first request', async (_name, route) => {
    const { session, review } = await planned(dsh, { steps: explorationFor(route) })
    if (kind === 'reopened') await session.dismiss()
    const { sessionId } = await dsh.api.get('execute', { ...route, review, note: NOTE })
    const first = await expectRanOnce(session, sessionId)
    const requests = dsh.model.requests.filter(request => request.kind !== 'title')
    expect(requests.map(({ text }) => occurrences(text, NOTE))).toEqual(
      requests.map(({ at }) => (at < first.at ? 0 : 1)),
    )
    expect(occurrences(first.text, PLAN)).toBe(1)
  })
})

test('a note for a review that was sent back never reaches the planner', async () => {
  const { session, review } = await planned(dsh)
  dsh.model.queue({ sessionId: session.id }, submitPlan('# Another'))
  await session.answer(['Keep planning'])
  await session.review('# Another')
  expect(await dsh.api.ask('execute', { review, route: 'in-place', note: NOTE })).toMatchObject(refusal('plan-changed'))
  await session.approve()
  expect((await expectRanOnce(session)).text).not.toContain(NOTE)
})

const GUIDANCE = { always: /evidence chain/i, brainstorming: /two explorers/, budget: /token budget is unlimited/ }

const guidanceIn = (system: string) =>
  Object.entries(GUIDANCE)
    .filter(([, words]) => words.test(system))
    .map(([name]) => name)

test("guidance is in the prompt only in plan mode, and names the agent's own delegation tool", async () => {
  const session = await dsh.session()
  await session.chat('Hello.')
  await session.plan({ steps: [] })
  await session.approve()
  await session.executed()
  const [before, planning, executing] = session.requests()
  expect([before, planning, executing].map(request => guidanceIn(request!.system))).toEqual([
    [],
    ['always', 'brainstorming', 'budget'],
    [],
  ])
  expect(planning!.tools).toContain('subagent')
  expect(planning!.system).toContain('lead a team with the `subagent` tool')
  expect(planning!.system).not.toContain('spawn_teammate')
})

test('a switch of the guidance takes effect at once', async () => {
  const guidance = async () => guidanceIn((await planned(dsh, { steps: [] })).session.requests()[0].system)
  await dsh.api.get('settings.update', { brainstorming: false })
  expect(await guidance()).toEqual(['always', 'budget'])
  await dsh.api.get('settings.update', { unlimitedBudget: false })
  expect(await guidance()).toEqual(['always'])
})

test('an agent that calls its tools from programs is told to delegate too', async () => {
  const session = await dsh.session({ preset: CODE_PRESET })
  dsh.model.queue({ sessionId: session.id }, { text: 'Thinking.' })
  await session.command('/plan Plan the marker.')
  expect((await dsh.model.first({ sessionId: session.id })).system).toContain('lead a team with the `subagent` tool')
})

test('an agent with no delegation and no compaction is told of neither, and its plan still runs', async () => {
  const planning = isolated('planMode', row('plan-mode', { section: 'You are in plan mode.' }))
  const session = await dsh.session({ preset: await addPreset(dsh, 'bare', [row('tool-bash'), planning]) })
  const review = await session.plan()
  const { system } = session.requests()[0]!
  expect(system).toContain('one short question at a time')
  expect(system).not.toMatch(/subagent|spawn_teammate|explorers/)

  expect(await dsh.api.ask('execute', { ...ROUTES.summary, review })).toMatchObject(refusal('compaction-unavailable'))
  await expectStillPending(session)
})
