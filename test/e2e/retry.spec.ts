import { executeCommand, readOutcome } from '../../host/client-contract.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { DONE } from '../dsh/script.ts'
import type { Session } from '../dsh/session.ts'
import { PRO, refusal } from '../dsh/choices.ts'
import { approvalIn, expectNotRun, expectRanFresh, expectRanOnce, expectStillPending, permissionOf } from '../dsh/outcome.ts'

const CREATE = { path: 'apiProxy.sessions.create' }
const SEND = { path: 'agent.followup' }

/** A hand-off, with a wider permission than the default, that DSH fails at `where`. */
async function stall(session: Session, fault: (name: string, where?: object) => Promise<void>, where: object) {
  const review = await session.plan()
  const options = { permission: 'danger-full-access' }
  const { parts, shown } = await session.dsh.api.get('preview', { review, options, note: 'Be brief.' })
  await fault('fail', where)
  const reply = await session.dsh.api.ask('execute', { review, route: 'fresh', model: PRO, options, note: 'Be brief.', shown })
  await fault('clear')
  expect(reply).toMatchObject({ ok: false, failure: { retryable: true } })
  await expectNotRun(session)
  return { review, message: parts.map((part: any) => part.text).join('\n\n') }
}

test('a failure after the card has gone appears in the dialog, whose Retry runs the plan', async ({ app, fault, session }) => {
  await session.plan()
  await app.openDialog(session)
  await app.openPreview()
  await fault('fail', CREATE)
  const shown = await app.confirmPreview()
  await expect(app.problem('create-failed')).toBeVisible()
  await expect(app.card).toBeHidden()
  await app.expectAccessible()

  await fault('clear')
  await app.button('retry').click()
  const { target, first } = await expectRanFresh(session)
  expect(approvalIn(first).text).toBe(shown)
  await expect.poll(() => app.currentSessionId()).toBe(target.id)
})

test('after a restart the conversation says "approved but not started" and offers Retry', async ({ app, dsh, fault, session }) => {
  const { message } = await stall(session, fault, CREATE)
  await dsh.restart('SIGKILL')
  await app.open(session)
  await expect(app.page.getByText(/approved but (has )?not started/).last()).toBeVisible()
  await expectNotRun(session)
  await app.button('retry', app.page).last().click()
  expect(approvalIn((await expectRanFresh(session)).first).text).toBe(message)
})

test('a target that never started keeps no wider permission and no goal, and Retry uses it', async ({ dsh, fault, session, settings }) => {
  const saved = await dsh.savedDefaultModel()
  const { review, message } = await stall(session, fault, SEND)
  const [targetId] = await session.others()
  const target = session.sibling(targetId!)
  expect(permissionOf(target)).toEqual({ sandbox: 'workspace-write', approval: 'ask' })
  expect(target.events('goal/change')).toEqual([])
  expect(await dsh.savedDefaultModel()).toEqual(saved)

  await settings({ unlimitedBudget: false })
  const results = await Promise.all([dsh.api.get('retry', { review }), dsh.api.get('retry', { review })])
  expect(results.map(({ sessionId }) => sessionId)).toEqual([targetId, targetId])
  const first = await expectRanOnce(session, targetId)
  expect([first.model, approvalIn(first).text]).toEqual([PRO.model, message])
  expect(permissionOf(target).sandbox).toBe('danger-full-access')
})

test('if the user has taken the blank target over, Retry makes another', async ({ dsh, fault, session }) => {
  const { review } = await stall(session, fault, SEND)
  const taken = session.sibling((await session.others())[0]!)
  await taken.chat('My own work.')
  const { sessionId } = await dsh.api.get('retry', { review })
  expect(sessionId).not.toBe(taken.id)
  expect((await expectRanOnce(session, sessionId)).text).not.toContain('My own work.')
  expect(permissionOf(taken).sandbox).toBe('workspace-write')
})

test('Retry is refused after new instructions, and does not cancel the work on them', async ({ dsh, fault, model, session }) => {
  const { review } = await stall(session, fault, CREATE)
  model.on({ sessionId: session.id }, { text: 'Noted.' })
  const turn = model.hold({ sessionId: session.id })
  await session.send('Wait, use another file.')
  const request = await turn.reached
  expect(await dsh.api.ask('retry', { review })).toMatchObject(refusal('new-instructions'))
  turn.release()
  await session.idle()
  expect(request.aborted).toBe(false)
  await expectNotRun(session)

  // Approving afresh carries the new words along.
  await dsh.api.get('execute', { review, route: 'fresh' })
  expect((await expectRanFresh(session)).first.text).toContain('Wait, use another file.')
})

test('a stalled hand-off shuts out the other routes, and /great-plan-execute retries it', async ({ dsh, fault, session }) => {
  const { review, message } = await stall(session, fault, CREATE)
  expect(await dsh.api.ask('execute', { review, route: 'in-place' })).toMatchObject(refusal('handoff-unfinished'))
  const outcome = readOutcome((await session.command(executeCommand(review))).text)
  const { target, first } = await expectRanFresh(session)
  expect(outcome).toEqual({ ok: true, sessionId: target.id })
  expect(approvalIn(first).text).toBe(message)
})

test('a send that reports failure but took effect is not sent again', async ({ dsh, fault, session }) => {
  const review = await session.plan()
  await fault('fail', { ...SEND, afterwards: true })
  await dsh.api.ask('execute', { review, route: 'fresh' })
  await fault('clear')
  const { target } = await expectRanFresh(session)
  expect((await dsh.api.get('retry', { review })).sessionId).toBe(target.id)
  await expectRanOnce(session, target.id)
})

test('if the planning turn cannot be stopped, nothing is created', async ({ dsh, fault, model, session }) => {
  const review = await session.plan()
  const turn = model.hold({ sessionId: session.id })
  await fault('ignore', { path: 'agent.cancel' })
  expect(await dsh.api.ask('execute', { review, route: 'fresh' })).toMatchObject(refusal('stop-failed', { retryable: true }))
  expect(await session.others()).toEqual([])

  await fault('clear')
  await dsh.api.get('retry', { review })
  turn.release()
  await expectRanFresh(session)
})

test('if the receipt cannot be written, the review stays pending', async ({ dsh, fault, session }) => {
  const review = await session.plan()
  await fault('failWrites')
  expect(await dsh.api.ask('execute', { review, route: 'fresh' })).toMatchObject(refusal('storage-failed'))
  await fault('clear')
  await expectStillPending(session)
})

test('a goal that cannot be stored is reported, and the plan runs all the same', async ({ dsh, fault, session }) => {
  const review = await session.plan()
  await fault('fail', { path: 'goals.create' })
  expect((await dsh.api.get('execute', { review, route: 'fresh' })).warnings).toMatchObject([{ code: 'goal-failed' }])
  await expectRanFresh(session)
})

test('a reload in mid-run loses nothing, and the page then leads to the executor', async ({ app, fault, session }) => {
  await session.plan()
  await app.openDialog(session)
  await app.openPreview()
  await fault('hold', CREATE)
  await app.confirmPreview()
  await fault('held')
  const status = app.page.waitForResponse('**/great-plan/status')
  await app.page.reload()
  await status
  await fault('clear')
  const { target } = await expectRanFresh(session)
  await app.button('openExecutor', app.header).click()
  await expect(app.page.getByText(DONE)).toBeVisible()
  expect(await app.currentSessionId()).toBe(target.id)
})

test('when the host is down, the dialog says so, and the plan can run once it is back', async ({ app, dsh, session }) => {
  await session.plan()
  await app.openDialog(session)
  await dsh.stop('SIGKILL')
  await app.button('execute').click()
  await expect(app.dialog.getByRole('alert')).toBeVisible()
  await dsh.start()
  await app.button('execute').click()
  await expectRanOnce(session)
})
