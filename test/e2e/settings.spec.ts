import { expect, test } from '../dsh/fixtures.ts'
import { runsOf, runWith } from '../dsh/phases.ts'
import { commitAll } from '../dsh/tree.ts'

const ON_BY_DEFAULT = [
  'Inject brainstorming prompt',
  'Inject unlimited token budget prompt',
  'Include original user instructions',
  'Include runtime context in Minimal mode',
]

test('Settings reports the host, saves at once, and clears checkpoints after a warning', async ({
  app,
  context,
  dsh,
  session,
  settings: _restored,
}) => {
  commitAll(session.workspace.path)
  await session.plan()
  await session.approve()
  await runWith(session, { state: 'done' })
  await app.open(session)
  const page = await app.openSettings()

  await test.step('the host is reported in a form that can be copied', async () => {
    await context.grantPermissions(['clipboard-read', 'clipboard-write'])
    const { host } = await dsh.api.get('settings')
    expect(host).toMatchObject({ dshVersion: expect.stringMatching(/^0\.\d+\.\d+/), unavailable: [] })
    await page.getByRole('button', { name: /^Copy/ }).click()
    await expect.poll(() => app.page.evaluate(() => navigator.clipboard.readText())).toContain(host.dshVersion)
  })

  await test.step('a switch is saved at once, and can be reset', async () => {
    const saved = async () => (await dsh.api.get('settings')).settings.brainstorming
    const reset = page.getByRole('button', { name: 'Reset to default' })
    for (const name of ON_BY_DEFAULT) await expect(page.getByRole('switch', { name })).toBeChecked()
    await expect(reset).toHaveCount(0)

    await page.getByRole('switch', { name: 'Inject brainstorming prompt' }).click()
    await expect.poll(saved).toBe(false)
    await reset.click()
    await expect(page.getByRole('switch', { name: 'Inject brainstorming prompt' })).toBeChecked()
    await expect.poll(saved).toBe(true)
  })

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
