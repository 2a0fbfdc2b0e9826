import { expect, test } from '../dsh/fixtures.ts'
import { runsOf, runWith } from '../dsh/phases.ts'
import { commitAll } from '../dsh/tree.ts'

const ON_BY_DEFAULT = [
  'Inject brainstorming prompt',
  'Inject unlimited token budget prompt',
  'Include original user instructions',
  'Include runtime context in Minimal mode',
]

test('turning the one-click entry on shows it on a card that is already waiting', async ({
  app,
  session,
  settings: _restored,
}) => {
  await session.plan()
  await app.open(session)
  await (await app.openSettings()).getByRole('switch', { name: /Approve in new session/ }).click()
  await app.page.keyboard.press('Escape')
  await expect(app.button('oneClick', app.card)).toBeVisible()
})

test('the page reports the host in a form that can be copied', async ({ app, context, dsh, session }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  const { host } = await dsh.api.get('settings')
  expect(host).toMatchObject({ dshVersion: expect.stringMatching(/^0\.\d+\.\d+/), unavailable: [] })
  await app.open(session)
  await (await app.openSettings()).getByRole('button', { name: /^Copy/ }).click()
  await expect.poll(() => app.page.evaluate(() => navigator.clipboard.readText())).toContain(host.dshVersion)
})

test('a switch is saved at once, and can be reset', async ({ app, dsh, session, settings: _restored }) => {
  const saved = async () => (await dsh.api.get('settings')).settings.brainstorming
  await app.open(session)
  const page = await app.openSettings()
  const reset = page.getByRole('button', { name: 'Reset to default' })
  for (const name of ON_BY_DEFAULT) await expect(page.getByRole('switch', { name })).toBeChecked()
  await expect(reset).toHaveCount(0)

  await page.getByRole('switch', { name: 'Inject brainstorming prompt' }).click()
  await expect.poll(saved).toBe(false)
  await reset.click()
  await expect(page.getByRole('switch', { name: 'Inject brainstorming prompt' })).toBeChecked()
  await expect.poll(saved).toBe(true)
})

test('the space that checkpoints use is shown, and cleared after a warning', async ({ app, session }) => {
  commitAll(session.workspace.path)
  await session.plan()
  await session.approve()
  await runWith(session, { state: 'done' })
  await app.open(session)
  const page = await app.openSettings()
  await expect(page.getByRole('switch', { name: 'Keep checkpoints' })).toBeChecked()
  const clear = page.getByRole('button', { name: 'Clear checkpoints' })
  await expect(clear).toHaveAccessibleDescription(/^[1-9][\d.]* [kM]B/)
  await clear.press('Enter')
  await expect(page.getByRole('button', { name: 'Delete all' })).toHaveAccessibleDescription(/undone/)
  await app.page.keyboard.press('Enter')
  await expect(clear).toHaveAccessibleDescription(/^0 kB/)
  await expect(clear).toBeFocused()
  expect((await runsOf(session))[0].undo.phases).toMatchObject([{ undo: false, gap: { reason: 'cleared' } }])
})
