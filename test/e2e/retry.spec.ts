import { CREATE, refusal } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { approvalIn, expectNotRun, expectRanFresh, expectRanOnce } from '../dsh/outcome.ts'
import { DONE } from '../dsh/script.ts'

test('a failure after the card has gone appears in the dialog, whose Retry runs the plan', async ({
  app,
  fault,
  session,
}) => {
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

test('after a restart the conversation says "approved but not started" and offers Retry', async ({
  app,
  dsh,
  fault,
  session,
}) => {
  const review = await session.plan()
  await fault('fail', CREATE)
  expect(await dsh.api.ask('execute', { review, route: 'fresh', note: 'Be brief.' })).toMatchObject(
    refusal('create-failed'),
  )
  await dsh.restart('SIGKILL')
  await app.open(session)
  await expect(app.page.getByText(/approved but (has )?not started/).last()).toBeVisible()
  await expectNotRun(session)
  await app.button('retry', app.page).last().click()
  expect(approvalIn((await expectRanFresh(session)).first).text).toContain('Be brief.')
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

test('when the host is down, the dialog says so, and the plan can run once it is back', async ({
  app,
  dsh,
  session,
}) => {
  await session.plan()
  await app.openDialog(session)
  await dsh.stop('SIGKILL')
  await app.button('execute').click()
  await expect(app.dialog.getByRole('alert')).toBeVisible()
  await dsh.start()
  await app.button('execute').click()
  await expectRanOnce(session)
})
