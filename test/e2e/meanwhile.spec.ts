/** The dialog and the entries while something else happens: another tab, or a restart. */
import { App } from '../dsh/app.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { expectRanOnce } from '../dsh/outcome.ts'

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
  await expect(app.button('oneClick', app.card)).toBeVisible()
  await app.button('options', app.card).click()
  await app.chooseModel('DeepSeek-V4-Pro')
  await app.button('execute').click()
  await expectRanOnce(session)
  await expect(second.page.getByRole('button', { name: /^Select model/ })).toContainText('DeepSeek-V4-Pro')
})

test('the complaint about a lost connection goes once DSH is back', async ({ app, dsh, session }) => {
  await session.plan()
  await app.openDialog(session)
  await dsh.stop('SIGKILL')
  await app.button('execute').click()
  await expect(app.problem('unreachable')).toBeVisible()
  await expect(app.dialog.getByRole('alert')).toBeVisible()
  await dsh.start()
  await expect(app.problem('unreachable')).toBeHidden({ timeout: 40_000 })
  await app.button('execute').click()
  await expectRanOnce(session)
})
