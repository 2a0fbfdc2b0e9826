// The browser shows "needs you" at once, so the host must not say it in the gaps between an executor's turns.
import { beforeEach, expect, test } from 'vitest'
import { finishPhase, phaseSays, phaseScript, runsOf, runWith, startPhased } from '../dsh/phases.ts'
import { call } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import { useDsh, userTexts } from './host.ts'

const dsh = useDsh()
beforeEach(() => void dsh.model.on({}, phaseScript))

const DELEGATE = call('subagent', { description: 'Help', prompt: 'HELP-ME', run_in_background: true })
/** A question gets no reminder, so a run that missed the subagent would ask for the user. */
const WAIT = { text: 'What will the subagent find?' }
const FAILS_ONCE = 'test -e tried || { touch tried; false; }'

/** Holds the subagent's answer until the returned function is called. */
function heldSubagent(): () => void {
  const answer = Promise.withResolvers()
  dsh.model.on({}, ({ messages }) =>
    messages.some(({ role, text }) => role === 'user' && text.includes('HELP-ME')) ? answer.promise : undefined,
  )
  return () => answer.resolve({ text: 'Helped.' })
}

/** Each status in which the news or the tab says that the user is needed, until the run is in this state. */
async function alarmsUntil(planner, state: string): Promise<string[]> {
  const alarms = new Set<string>()
  async function follow(read) {
    for (;;) {
      const run = await read()
      if (run?.needsUser) alarms.add(`${run.state}/${run.reason}`)
      if (run?.state === state) return
    }
  }
  let after
  async function news() {
    const { boot, at, notable } = await dsh.api.get('plans.watch', { after })
    after = { boot, at }
    return notable.find(({ ref }) => ref.sessionId === planner.id)
  }
  // The tab reads the executor's session anew each time, so it also sees gaps that DSH tells nobody of.
  await Promise.all([follow(news), follow(async () => (await runsOf(planner))[0])])
  return [...alarms]
}

test('an automatic run with a subagent, a queued message and a check never needs the user', async () => {
  const finishSubagent = heldSubagent()
  const queued = Promise.withResolvers()
  phaseSays(dsh, 1, DELEGATE, queued.promise, WAIT, finishPhase(), finishPhase(), { text: 'Over.' })
  const { planner, first } = await startPhased(dsh, { automatic: true, checks: [FAILS_ONCE, 'true'] }, 2)
  const alarms = alarmsUntil(planner, 'done')
  await until('the request after the delegation', () => first.requests().length === 2)
  await first.send('Mind the tests.')
  queued.resolve(WAIT)
  await until('both turns to end', () => first.events('turn/end').length === 2)
  finishSubagent()

  expect(await alarms).toEqual([])
  expect(userTexts(first)).toContain('Mind the tests.')
  expect((await runWith(planner, { state: 'done' })).phases).toMatchObject([
    { refusals: 1, lastCheck: { outcome: 'passed' } },
    { lastCheck: { outcome: 'passed' } },
  ])
})

test('a run that goes by clicks needs the user only after the phase that waited for its subagent', async () => {
  const finishSubagent = heldSubagent()
  phaseSays(dsh, 1, DELEGATE, WAIT, finishPhase(), { text: 'Over.' })
  const { planner, first } = await startPhased(dsh, {}, 2)
  const alarms = alarmsUntil(planner, 'waiting')
  await until('the turn to end', () => first.events('turn/end').length === 1)
  finishSubagent()

  expect(await alarms).toEqual(['waiting/click'])
  expect(first.events('turn/end')).toHaveLength(2)
})
