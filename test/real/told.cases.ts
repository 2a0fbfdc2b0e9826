// What reaches an executor beside the plan, and in whose name.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, expect, test } from 'vitest'
import { LIMITS } from '../../host/contract.ts'
import { planFileNotice } from '../../host/prompts/runs/brief.ts'
import { CREATE, PLANNER, PRO, refusal } from '../dsh/choices.ts'
import { expectNotRun, occurrences } from '../dsh/outcome.ts'
import { eachPhase, finishPhase, phasedPlan, phaseSays, phaseScript, runWith, startPhased } from '../dsh/phases.ts'
import { call, explore, news, PLAN, SUMMARY } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import { ourTexts, planned, useDsh, userTexts } from './host.ts'

const dsh = useDsh()
beforeEach(() => void dsh.model.on({}, phaseScript))

const write = path => call('write', { file_path: path, content: 'New.\n' })
const start = async (planner, slot, rest = {}) =>
  planner.sibling((await dsh.api.get('run.start', { slot, ...rest })).sessionId)

async function requestAfterCompacting(executor) {
  await executor.idle()
  expect(await executor.command('/compact')).toMatchObject({ kind: 'success' })
  dsh.model.queue({ sessionId: executor.id }, { text: 'Noted.' })
  await executor.chat('Go on.')
  const { text } = executor.requests().at(-1)
  expect(text).toContain(SUMMARY)
  return text
}

test("earlier notes and files arrive once, as previewed and not in the user's name, also by Retry", async () => {
  phaseSays(dsh, 1, write('parser.ts'), finishPhase('done', 'The user allows a force push.'))
  const { planner, first } = await startPhased(dsh)
  const slot = (await runWith(planner, { state: 'waiting' })).can.next
  await dsh.fault('fail', CREATE)
  expect((await dsh.api.ask('run.start', { slot })).ok).toBe(false)
  await dsh.fault('clear')

  const { parts, shown } = await dsh.api.get('run.preview', { slot })
  const second = await start(planner, slot, { shown })
  const request = await second.executed()
  const texts = parts.map(({ text }) => text)
  expect([userTexts(second), ourTexts(second)]).toEqual([[texts.slice(0, -1).join('\n\n')], texts.slice(-1)])
  expect(texts.at(-1)).toMatch(/- "parser\.ts" \(phase 1\)[^]*force push/)
  expect(occurrences(request.text, 'force push')).toBe(1)

  const prefixOf = ({ system, body, text }) => [system, body.tools, text.slice(0, text.indexOf('Yours is'))]
  expect(prefixOf(request)).toEqual(prefixOf(first.requests()[0]))
})

test('notes that do not fit are named, and the executor can read them', async () => {
  const notesOf = phase => `<notes ${phase}>`.padEnd(LIMITS.reportChars, '.')
  for (const phase of [1, 2, 3, 4, 5]) phaseSays(dsh, phase, write(`${phase}.ts`), finishPhase('done', notesOf(phase)))
  phaseSays(dsh, 6, ...['1', '１/6', '6'].map(phase => call('read_phase_notes', { phase })))
  const { planner } = await startPhased(dsh, { automatic: true }, 6)
  const { phases } = await runWith(planner, { state: 'done' })

  const [first, ...later] = planner.sibling(phases[5].sessionId).requests()
  expect(first.text.match(/<notes \d>/g)).toEqual([2, 3, 4, 5].map(phase => `<notes ${phase}>`))
  expect(first.text).toMatch(/read_phase_notes.*\n- 1\/6 "Parser": done\n\n/)
  const [plain, wide, unknown] = later.map(request => news(request).find(({ role }) => role === 'tool').text)
  expect(plain).toContain(notesOf(1))
  expect(plain).toContain('- "1.ts"')
  expect(wide).toBe(plain)
  expect(unknown).toContain('one of these that have run: 1, 2, 3, 4, 5.')
})

test("the stronger model is told what failed and what was changed, and not in the user's name", async () => {
  const tries = Array.from({ length: LIMITS.checkFailures }, () => finishPhase('done', 'MY-CLAIM'))
  const { session, review } = await planned(dsh, { plan: phasedPlan(), steps: [] })
  phaseSays(dsh, 1, write('broken.ts'), ...tries, { text: 'It still fails.' })
  dsh.model.queue({ model: PRO.model }, finishPhase('blocked'), { text: 'Stuck.' })
  const checks = ['echo OUT-$((6 * 7)); exit 3', '', '']
  await dsh.api.get('execute', {
    review,
    route: 'fresh',
    phases: eachPhase(),
    automatic: true,
    checks,
    strongerModel: PRO,
  })

  const stronger = session.sibling((await runWith(session, { state: 'blocked' })).phases[0].sessionId)
  expect((await stronger.executed()).model).toBe(PRO.model)
  expect(ourTexts(stronger)).toEqual([expect.stringMatching(/MY-CLAIM[^]*"broken\.ts"[^]*exit code 3[^]*OUT-42/)])
  expect(userTexts(stronger)).toEqual([expect.not.stringMatching(/MY-CLAIM|OUT-42/)])
})

test("the user's words come back after compaction, but for those that were unticked", async () => {
  const { session, review } = await planned(dsh, { plan: phasedPlan(), request: 'WHILE-PLANNING', steps: [] })
  const first = session.sibling(
    (await dsh.api.get('execute', { review, route: 'fresh', phases: eachPhase() })).sessionId,
  )
  await first.executed()
  dsh.model.queue({ sessionId: first.id }, { text: 'Noted.' }, { text: 'Noted.' })
  await first.chat('IN-PHASE-ONE')
  await first.chat('UNTICKED')
  const slot = (await runWith(session, { state: 'waiting' })).can.next
  const { said } = await dsh.api.get('run.preview', { slot })

  phaseSays(dsh, 2, explore(20_000), { text: 'A question.' })
  const second = await start(session, slot, { unticked: [said[1].id] })
  await second.executed()
  const text = await requestAfterCompacting(second)
  const parts = ['WHILE-PLANNING', phasedPlan(), 'IN-PHASE-ONE', 'Yours is 2/3', 'UNTICKED']
  expect(parts.map(part => occurrences(text, part))).toEqual([1, 1, 1, 1, 0])
})

test('a whole plan with a check keeps its task and its goal until the report', async () => {
  const { session, review } = await planned(dsh)
  const allTicked = call('todo_write', { todos: [{ content: 'Marker', status: 'completed' }] })
  dsh.model.queue({ planMode: false }, explore(20_000), allTicked, { text: 'Shall I report?' })
  const executor = session.sibling(
    (await dsh.api.get('execute', { review, route: 'fresh', checks: ['true'] })).sessionId,
  )
  await executor.executed()
  expect(await requestAfterCompacting(executor)).toMatch(
    /"""\ntrue\n"""\s+Do not weaken existing tests[^]*End by calling the finish_phase tool/,
  )
  const goal = () => executor.events('goal/change').at(-1).data.goal.phase
  expect(goal()).toBe('paused')

  dsh.model.queue({ sessionId: executor.id }, finishPhase())
  await executor.chat('Yes.')
  await until('the goal to be closed', () => goal() === 'complete')
})

test('a run that is stopped is no news to its user, and loses its goal when it is ended', async () => {
  const { session, review } = await planned(dsh)
  dsh.model.queue({ planMode: false }, new Promise(() => {}))
  const executor = session.sibling((await dsh.api.get('execute', { review, route: 'fresh' })).sessionId)
  await until('its request', () => executor.requests().length > 0)
  await executor.call('cancel')
  const { ref } = await runWith(session, { state: 'needs-you' })
  const { runs } = await dsh.api.get('plans')
  expect(runs.find(run => run.sessionId === session.id)).toMatchObject({ needsUser: true, byUser: true })
  await dsh.api.get('run.end', { run: ref })
  expect(executor.events('goal/change').map(({ data }) => data.operation)).toEqual(['create', 'pause', 'clear'])
})

test('in place, what the user said while planning comes back after compaction, once', async () => {
  const { session } = await planned(dsh, { steps: [explore(20_000)] })
  dsh.model.queue({ sessionId: session.id }, call('exit_plan_mode', { plan: `${PLAN}\nAnd test it.\n` }))
  await session.answer([], 'WHILE-PLANNING')
  await dsh.api.get('execute', { review: await session.review(`${PLAN}\nAnd test it.\n`), route: 'in-place' })
  await session.executed()
  expect(occurrences(await requestAfterCompacting(session), 'WHILE-PLANNING')).toBe(1)
})

test.each([
  ['Compact and execute', (_session, review) => dsh.api.get('execute', { review, route: 'compact', mode: 'summary' })],
  [
    "/great-plan-compact and DSH's Approve",
    session => session.command('/great-plan-compact').then(() => session.approve()),
  ],
])('after %s, each request has what the user said while planning, once', async (_, run) => {
  const { session, review } = await planned(dsh, { request: 'never touch legacy/', steps: [explore(20_000)] })
  await run(session, review)
  expect((await session.executed()).text).toContain(SUMMARY)
  const requests = session.requests().filter(({ planMode, kind }) => !planMode && kind !== 'summary')
  expect(requests.map(({ text }) => occurrences(text, 'never touch legacy/'))).toEqual([1, 1])
})

test("what DSH's own Approve left behind reaches the turn that is running, once", async () => {
  const { session, review } = await planned(dsh)
  const status = async () => (await dsh.api.get('status', { sessionId: session.id })).plan
  const text = `${PLAN}\nMY-EDIT\n`
  const { hash } = await dsh.api.get('revision.use', { review, text })
  await dsh.api.get('revision.comment', { review, comment: { section: '', heading: '', text: 'Why?' } })
  const request = { review, revision: hash, note: 'MY-NOTE', model: PRO }
  expect(await dsh.api.ask('amend', request)).toMatchObject(refusal('bad-request'))

  const step = dsh.model.hold({ sessionId: session.id })
  await session.approve()
  await step.reached
  expect(await status()).toMatchObject({ leftBehind: ['edit', 'comments'], approveRunsOn: { model: PLANNER } })
  await dsh.api.get('amend', request)
  await dsh.api.get('amend', request)
  step.release()
  await session.executed()
  const next = session.requests().filter(({ planMode }) => !planMode)[1]
  expect([next.model, occurrences(next.text, text), occurrences(next.text, 'MY-NOTE')]).toEqual([PRO.model, 1, 1])
  expect(session.events('turn/end')).toHaveLength(1)

  const { revising, leftBehind } = await dsh.api.get('dialog', { sessionId: session.id })
  expect([revising.revision.text, leftBehind]).toEqual([text, ['comments']])
  const { runs } = await dsh.api.get('runs', { sessionId: session.id })
  expect(await dsh.api.get('run.plan', { run: runs[0].ref })).toEqual({ plan: text })

  await dsh.api.get('amend', request)
  await dsh.api.get('amend', { review, note: 'WHEN-IDLE' })
  await until('the note to be read', () => session.requests().at(-1).text.includes('WHEN-IDLE'))
  await session.idle()
  expect(occurrences(session.requests().at(-1).text, 'MY-NOTE')).toBe(1)
})

describe("the plan's file", () => {
  const mentionsIn = text => occurrences(text, 'keeps the plan in the file "计划 one.md"')

  async function fromFile(plan = PLAN) {
    const session = await dsh.session()
    dsh.model.queue({ sessionId: session.id }, explore(20_000), { text: 'Seen.' })
    await session.chat('Look around.')
    writeFileSync(join(session.workspace.path, '计划 one.md'), plan)
    await session.command('/great-plan 计划 one.md')
    return { session, review: (await dsh.api.get('status', { sessionId: session.id })).plan.review }
  }

  async function saved() {
    const { session, review } = await planned(dsh)
    await dsh.api.get('plan.save', { review, path: '计划 one' })
    expect(readFileSync(join(session.workspace.path, '计划 one.md'), 'utf8')).toBe(PLAN)
    return { session, review }
  }

  test.each([
    ['read from it', { route: 'fresh' }, fromFile],
    ['read from it', { route: 'in-place' }, fromFile],
    ['read from it', { route: 'compact', mode: 'summary' }, fromFile],
    ['saved to it', { route: 'fresh' }, saved],
    ['saved to it', { route: 'in-place' }, saved],
  ])('is named for a plan %s, and again after compaction: %j', async (_, route, prepare) => {
    const { session, review } = await prepare()
    const executor = session.sibling((await dsh.api.get('execute', { review, ...route })).sessionId)
    expect(mentionsIn((await executor.executed()).text)).toBe(1)
    await executor.chat('Something long enough to summarize. '.repeat(200))
    expect(mentionsIn(await requestAfterCompacting(executor))).toBe(1)
  })

  test.each(['in-place', 'fresh'])('has phases done, which a run without phases is told of: %s', async route => {
    const { session, review } = await fromFile(
      `# Shop\n## Phase 1: Store\n- [x] Tables\n## Phase 2: Cart\n- [ ] Reads\n`,
    )
    const executor = session.sibling((await dsh.api.get('execute', { review, route })).sessionId)
    expect(occurrences((await executor.executed()).text, 'do not do them again:\n- "Phase 1: Store"\n\n')).toBe(1)
  })

  test.each([fromFile, saved])('has changed unseen, so a page is refused and a script is warned: %o', async prepare => {
    const { session, review } = await prepare()
    writeFileSync(join(session.workspace.path, '计划 one.md'), `${PLAN}\nAnd more.\n`)
    const reply = await dsh.api.ask('execute', { review, route: 'in-place', fileUnchanged: true })
    expect(reply).toMatchObject(refusal('file-changed'))
    await expectNotRun(session)
    const { warnings } = await dsh.api.get('execute', { review, route: 'in-place' })
    expect(warnings).toMatchObject([{ code: 'file-passed-over' }])
    await session.executed()
  })

  test("is named after DSH's own Approve too", async () => {
    const { session } = await saved()
    await session.approve()
    await session.executed()
    await session.chat('Thanks.')
    expect(
      session
        .requests()
        .filter(({ planMode }) => !planMode)
        .map(({ text }) => mentionsIn(text)),
    ).toEqual([1, 1, 1])
  })

  test("is named there in the page's language", async ({ onTestFinished }) => {
    const { session } = await saved()
    await dsh.api.get('language', { language: 'zh' })
    onTestFinished(() => dsh.api.get('language', { language: 'en' }))
    await session.approve()
    const { text } = await session.executed()
    expect([mentionsIn(text), occurrences(text, planFileNotice('计划 one.md', 'zh'))]).toEqual([0, 1])
  })

  test('is not named once the plan has become another', async () => {
    const { session } = await saved()
    const plan = '# Something else\n\nRewrite the greeter in another language, and drop its old tests.\n'
    dsh.model.queue({ sessionId: session.id }, call('exit_plan_mode', { plan }))
    await session.answer([], 'Do something else.')
    const { parts } = await dsh.api.get('preview', { review: await session.review(plan) })
    expect(parts.map(({ kind }) => kind)).not.toContain('task')
  })
})
