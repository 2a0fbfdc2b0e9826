import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { PLANNER, PRO, ROUTES } from '../dsh/choices.ts'
import { approvalsOnDisk } from '../dsh/outcome.ts'
import { explore, MARKER, PLAN, submitPlan } from '../dsh/script.ts'
import { planned, siblings, useDsh } from './host.ts'

const dsh = useDsh()

const NAMES = Object.keys(ROUTES)
const HISTORY = { steps: ['a', 'b', 'c', 'd'].map(label => explore(9000, label)) }

const run = (review, name, extra = {}) => dsh.api.ask('execute', { review, model: PRO, ...ROUTES[name], ...extra })

async function expectOneExecution(session, where) {
  const first = await session.sibling(where).executed()
  await session.idle()
  expect(session.marker()).toBe(MARKER)
  expect((await siblings(session)).map(other => other.id)).toEqual(where === session.id ? [] : [where])
  expect(await session.standing()).toEqual({ state: 'executed', sessionId: where })
  return first
}

describe.each(['a live review', 'a dismissed review'])('on %s', kind => {
  async function ready() {
    const { session, review } = await planned(dsh, HISTORY)
    if (kind === 'a dismissed review') await session.dismiss()
    return { session, review }
  }

  test.each(NAMES)('repeats of "%s" share one result, now and later', async name => {
    const { session, review } = await ready()
    const replies = await Promise.all([1, 2, 3].map(() => run(review, name)))
    expect(replies[0].ok).toBe(true)
    const first = await expectOneExecution(session, replies[0].value.sessionId)
    expect(first).toMatchObject({ model: PRO.model, effort: PRO.effort, planMode: false })
    expect([...replies, await run(review, name)]).toEqual(Array(4).fill(replies[0]))
    expect(session.marker()).toBe(MARKER)
  })

  test.each(NAMES.flatMap(a => NAMES.filter(b => b !== a).map(b => [a, b])))(
    '"%s" against "%s" runs once',
    async (a, b) => {
      const { session, review } = await ready()
      const replies = await Promise.all([run(review, a), run(review, b)])
      const winners = replies.filter(reply => reply.ok)
      expect(winners).toHaveLength(1)
      const { sessionId } = winners[0].value
      expect(replies.find(reply => !reply.ok).failure).toEqual({ code: 'already-handled', sessionId })
      await expectOneExecution(session, sessionId)
    },
  )
})

describe('against the native Approve', () => {
  test.each(NAMES.flatMap(name => [0, 8, 25].map(delay => [name, delay])))(
    '"%s" with a start of %i ms',
    async (name, delay) => {
      const { session, review } = await planned(dsh, HISTORY)
      const question = await session.question()
      const [ours] = await Promise.all([
        run(review, name, { note: 'OUR-NOTE' }),
        sleep(delay).then(() => dsh.api.respond(question, { selected: ['Approve'] })),
      ])
      const nativeWon = !ours.ok
      expect(ours.failure).toEqual(nativeWon ? { code: 'already-handled', sessionId: session.id } : undefined)
      const first = await expectOneExecution(session, nativeWon ? session.id : ours.value.sessionId)
      // A loser leaves neither its model nor its note behind.
      expect([first.model, first.text.includes('OUR-NOTE')]).toEqual(nativeWon ? [PLANNER, false] : [PRO.model, true])
    },
  )

  test('an Approve during the summary cancels the summary', async () => {
    const { session, review } = await planned(dsh, HISTORY)
    const summary = dsh.model.hold({ kind: 'summary' })
    const ours = run(review, 'summary')
    await summary.reached
    await session.approve()
    expect((await ours).failure).toEqual({ code: 'already-handled', sessionId: session.id })
    await expectOneExecution(session, session.id)
    expect(session.events('compaction/summary')).toEqual([])
    summary.release()
  })
})

describe('a review authorizes only itself', () => {
  test.each(NAMES)('"%s" refuses another plan, call or session', async name => {
    const { session, review } = await planned(dsh)
    const other = await planned(dsh)
    for (const forged of [
      { planHash: '0'.repeat(64) },
      { callId: other.review.callId },
      { sessionId: other.session.id },
    ]) {
      expect((await run({ ...review, ...forged }, name)).failure).toEqual({ code: 'plan-changed' })
    }
    expect((await run({ ...review, sessionId: 'session-none' }, name)).failure).toEqual({ code: 'session-not-found' })
    expect([await session.standing(), await other.session.standing()]).toEqual([
      { state: 'pending' },
      { state: 'pending' },
    ])
  })

  test('a replaced review does not approve its successor', async () => {
    const { session, review } = await planned(dsh)
    const revised = `${PLAN}3. Say goodbye.\n`
    dsh.model.queue({ sessionId: session.id }, submitPlan(revised))
    await session.answer([], 'Add a step.')
    await session.review(revised)
    for (const name of NAMES) expect((await run(review, name)).failure).toEqual({ code: 'plan-changed' })
    expect(await session.standing()).toEqual({ state: 'pending' })
    expect(await approvalsOnDisk(session)).toEqual([])
  })

  test('a fork of an executed plan does not run it again', async () => {
    const { session, review } = await planned(dsh)
    await session.dismiss()
    await run(review, 'in place')
    await session.executed()
    const { sessionId } = await session.call('fork')
    expect((await run({ ...review, sessionId }, 'fresh')).failure.code).toBe('already-handled')
  })
})

test('no route starts a dismissed plan while a turn is running', async () => {
  const { session, review } = await planned(dsh)
  await session.dismiss()
  const turn = dsh.model.hold({ sessionId: session.id })
  await session.send('One more thing.')
  await turn.reached
  for (const name of NAMES) expect((await run(review, name)).failure).toMatchObject({ code: 'turn-running' })
  await session.call('cancel')
})
