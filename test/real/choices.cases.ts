// The checks, pauses and phases that a request names, and those that it does not.
import { beforeEach, expect, test } from 'vitest'
import { LIMITS } from '../../host/contract.ts'
import { PRO } from '../dsh/choices.ts'
import { eachPhase, phasedPlan, phaseScript, runsOf, runWith, startPhased } from '../dsh/phases.ts'
import { planned, useDsh } from './host.ts'

const dsh = useDsh()
beforeEach(() => void dsh.model.on({}, phaseScript))

const CHECKED = phasedPlan().replaceAll(/Append to .*/g, '$&\n\nCheck: `npm test`')
const checksOf = run => run.phases.map(({ check }) => check || '')

test('bad safeguards, and any but those previewed, start nothing', async () => {
  const { session, review } = await planned(dsh, { plan: CHECKED, steps: [] })
  const wishes = { review, phases: eachPhase(), checks: ['true', '', ''] }
  const { shown } = await dsh.api.get('preview', wishes)
  const refusals = [
    [{ checks: ['true'] }, 'bad-request'],
    [{ checks: ['a\0b', '', ''] }, 'bad-request'],
    [{ checks: ['x'.repeat(LIMITS.checkChars + 1), '', ''] }, 'check-too-long'],
    [{ pauseAfter: [3] }, 'bad-request'],
    [{ strongerModel: { ...PRO, model: 'no-such-model' } }, 'model-unavailable'],
    [{ shown, checks: ['true', '', 'touch unseen'] }, 'preview-changed'],
    [{ shown, pauseAfter: [0] }, 'preview-changed'],
    [{ shown, strongerModel: PRO }, 'preview-changed'],
  ]
  for (const [change, code] of refusals) {
    const reply = await dsh.api.ask('execute', { ...wishes, route: 'fresh', ...change })
    expect(reply, JSON.stringify(change).slice(0, 80)).toMatchObject({ failure: { code } })
  }
  expect(await runsOf(session)).toEqual([])

  await dsh.api.get('execute', { ...wishes, route: 'fresh', shown, checks: [' true\r\n', '\n', ''] })
  expect(checksOf(await runWith(session, { state: 'waiting' }))).toEqual(['true', '', ''])
})

test("the plan's checks are offered, and a request that names none gets none", async () => {
  const { session, review } = await planned(dsh, { plan: CHECKED, steps: [] })
  const { phases } = await dsh.api.get('preview', { review })
  expect(phases.found.map(({ check }) => check)).toEqual(['npm test', 'npm test', 'npm test'])
  await dsh.api.get('execute', { review, route: 'fresh', phases: eachPhase(), automatic: true })
  expect(checksOf(await runWith(session, { state: 'done' }))).toEqual(['', '', ''])
})

test("a later phase's check is stored with its start, and not by its preview", async () => {
  const { planner } = await startPhased(dsh, { checks: ['', 'false', 'true'] })
  const slot = (await runWith(planner, { state: 'waiting' })).can.next
  const wishes = { slot, check: 'echo mended' }
  expect((await dsh.api.get('run.preview', { slot })).check).toBe('false')
  const { shown } = await dsh.api.get('run.preview', wishes)
  expect(await dsh.api.ask('run.start', { slot, shown })).toMatchObject({ failure: { code: 'preview-changed' } })
  expect(checksOf((await runsOf(planner))[0])).toEqual(['', 'false', 'true'])

  const started = await dsh.api.get('run.start', { ...wishes, shown })
  const run = await runWith(planner, { state: 'waiting', position: 2 })
  expect(checksOf(run)).toEqual(['', 'echo mended', 'true'])
  expect(run.phases[1].lastCheck).toMatchObject({ command: 'echo mended', outcome: 'passed' })
  expect(await dsh.api.get('run.start', wishes)).toEqual(started)
  expect(await dsh.api.ask('run.start', { slot, check: 'true' })).toMatchObject({
    failure: { code: 'already-handled' },
  })
})

test('Run again offers the choices of the run before, and can leave out what was done and said there', async () => {
  const chosen = { checks: ['true', '', 'true'], pauseAfter: [1], strongerModel: PRO }
  const { planner, first } = await startPhased(dsh, chosen)
  await runWith(planner, { state: 'waiting' })
  dsh.model.queue({ sessionId: first.id }, { text: 'Noted.' })
  await first.chat('STRAY-WORDS')
  const slot = (await runWith(planner, { state: 'waiting' })).can.runAgain
  const { again, said, check } = await dsh.api.get('run.preview', { slot })
  expect(again.before).toMatchObject({ ...chosen, sessions: again.found.map(({ line }) => [line]) })
  expect(again.found.map(({ done }) => !!done)).toEqual([true, false, false])
  expect([said.map(({ text }) => text), check]).toEqual([['STRAY-WORDS'], ''])

  const { sessionId } = await dsh.api.get('run.start', { slot, phases: [[1]], unticked: [said[0].id] })
  const { text } = await planner.sibling(sessionId).executed()
  expect(text).not.toContain('STRAY-WORDS')
  expect(text.slice(text.indexOf('Yours is'))).toMatch(
    /done already.*\n- "Phase 1: Parser"\n\nThe user left.*\n- "Phase 3: Page"/,
  )
  expect(checksOf(await runWith(planner, { state: 'done' }))).toEqual([''])
})
