/** Compact and execute with a summary, and /great-plan-compact. */
import { describe, expect, test } from 'vitest'
import { readCard } from '../../host/contract/cards.ts'
import { PRO, refusal, ROUTES } from '../dsh/choices.ts'
import { expectNotRun, expectStillPending } from '../dsh/outcome.ts'
import { PLAN, SUMMARY } from '../dsh/script.ts'
import { planned, useDsh } from './host.ts'

const dsh = useDsh()

for (const [name, text] of [
  ['an empty summary', ' '],
  ['a summary longer than the history', 'word '.repeat(4000)],
]) {
  test(`${name} approves nothing`, async () => {
    const { session, review } = await planned(dsh)
    dsh.model.on({ kind: 'summary' }, { text })
    expect(await dsh.api.ask('execute', { ...ROUTES.summary, review })).toMatchObject(refusal('summary-failed'))
    const { plan } = await dsh.api.get('status', { sessionId: session.id })
    expect(plan).toMatchObject({ standing: { state: 'pending' }, failedSummary: { code: 'summary-failed' } })
    expect((await expectStillPending(session)).text).toContain('finding 00001')
  })
}

describe('/great-plan-compact', () => {
  test('compacts without approving', async () => {
    const session = await dsh.session()
    await session.plan()
    const card: any = readCard((await session.command('/great-plan-compact')).text)
    expect(card.after).toBeLessThan(card.before)
    const first = await expectStillPending(session)
    expect(first.text).toContain(SUMMARY)
    expect(first.text).toContain(PLAN)
  })

  test('takes no arguments', async () => {
    const session = await dsh.session()
    await session.plan()
    expect(readCard((await session.command('/great-plan-compact now')).text)).toMatchObject({
      failure: { code: 'command-takes-no-arguments' },
    })
    expect(dsh.model.received({ kind: 'summary' })).toEqual([])
  })

  test('says that a running turn is in the way', async () => {
    const session = await dsh.session()
    await session.plan()
    await session.dismiss()
    const turn = dsh.model.hold({ sessionId: session.id })
    await session.send('Think again.')
    await turn.reached
    expect(readCard((await session.command('/great-plan-compact')).text)).toMatchObject({
      failure: { code: 'compaction-busy' },
    })
    await session.call('cancel')
  })
})

test.each(['dismiss', 'stop'])(
  'a %s during the summary runs nothing, and leaves a log that loads again',
  async choice => {
    const { session, review } = await planned(dsh)
    const summary = dsh.model.hold({ kind: 'summary' })
    const reply = dsh.api.ask('execute', { ...ROUTES.summary, review })
    await summary.reached
    await (choice === 'stop' ? session.call('cancel') : session.dismiss())
    expect((await reply).failure).toEqual({ code: 'review-closed' })
    summary.release()
    await session.idle()
    await dsh.restart()
    expect(await session.standing()).toEqual({ state: 'reopenable', turnRunning: false })
    await expectNotRun(session)
  },
)

test('a summary does not begin while a dismissal is on its way to the log', async () => {
  const { session, review } = await planned(dsh)
  // As slow as a hook that runs a command.
  await dsh.inside(ctx => {
    ctx.once('tools/post-execute', (_call, _result, next) =>
      new Promise(resolve => setTimeout(resolve, 500)).then(next),
    )
  })
  await dsh.fault('hold', { path: 'llm.listModels' })
  const reply = dsh.api.ask('execute', { ...ROUTES.summary, review, model: PRO })
  await dsh.fault('held')
  await dsh.api.respond(await session.question())
  await dsh.fault('clear')
  expect((await reply).failure.code).toBe('review-closed')
  await session.idle()
  expect(session.events('compaction/start')).toEqual([])
})
