/** The dialog and the entries while something else happens: another tab, a slow request, a restart. */
import { App } from '../dsh/app.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { expectRanOnce, expectStillPending } from '../dsh/outcome.ts'
import { longExploration } from '../dsh/script.ts'

test('a second tab follows the settings, the one-click entry and the model', async ({
  app,
  context,
  session,
  settings,
}) => {
  await settings({ oneClick: false })
  await session.plan()
  const second = new App(await context.newPage())
  await app.open(session)
  await second.open(session)
  const oneClickIn = async (tab: App) =>
    (await tab.openSettings()).getByRole('switch', { name: 'Approve in new session' })
  const [here, there] = [await oneClickIn(app), await oneClickIn(second)]
  await there.click()
  await expect(there).toBeChecked()
  await expect(here).toBeChecked()
  await here.click()
  await expect(here).not.toBeChecked()
  await expect(there).not.toBeChecked()
  await second.page.keyboard.press('Escape')
  await here.click()
  await expect(here).toBeChecked()
  await expect(second.button('oneClick', second.card)).toBeVisible()

  await app.page.keyboard.press('Escape')
  await app.button('options', app.card).click()
  await app.chooseModel('DeepSeek-V4-Pro')
  await app.button('execute').click()
  await expectRanOnce(session)
  await expect(second.page.getByRole('button', { name: /^Select model/ })).toContainText('DeepSeek-V4-Pro')
})

test("a note that another tab's approval left behind is shown as unsent, and stays with its plan", async ({
  app,
  session,
}) => {
  const field = app.dialog.getByRole('textbox', { name: app.word('note') })
  await session.plan()
  await app.openDialog(session)
  await field.fill('Skip step 2')
  await session.approve()
  expect((await expectRanOnce(session)).text).not.toContain('Skip step 2')
  await expect(app.dialog.getByRole('status').filter({ hasText: 'Your note was not sent' })).toContainText(
    'Skip step 2',
  )
  await app.page.keyboard.press('Escape')
  await expect(app.header.getByRole('button', { name: 'Note not sent' })).toBeVisible()

  await session.plan({ plan: '# Something else' })
  await app.button('options', app.card).click()
  await expect(field).toHaveValue('')
})

test('closing the dialog cancels a compaction whose request is still on its way', async ({ app, page, session }) => {
  await session.plan({ steps: longExploration() })
  await app.openDialog(session)
  const cancelled = page.waitForResponse('**/great-plan/cancel')
  const answered = page.waitForResponse('**/great-plan/execute')
  await page.route('**/great-plan/execute', route => cancelled.then(() => route.continue()))
  await app.button('compact').click()
  await expect(app.dialog.getByText('Closing the dialog cancels it')).toBeVisible()
  await page.keyboard.press('Escape')
  expect(await (await answered).text()).toContain('compaction-cancelled')
  await expect(app.dialog).toBeHidden()
  await expectStillPending(session)
})

test('the complaint about a lost connection goes once DSH is back', async ({ app, dsh, session }) => {
  await session.plan()
  await app.openDialog(session)
  await dsh.stop()
  await app.button('execute').click()
  await expect(app.problem('unreachable')).toBeVisible()
  await dsh.start()
  await expect(app.problem('unreachable')).toBeHidden({ timeout: 40_000 })
  await app.button('execute').click()
  await expectRanOnce(session)
})
