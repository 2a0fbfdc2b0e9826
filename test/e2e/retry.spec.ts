import { CREATE } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { approvalIn, expectRanFresh } from '../dsh/outcome.ts'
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
