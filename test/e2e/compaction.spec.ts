import { configure, LOW_THRESHOLD, readings, work } from '../dsh/compaction-settings.ts'
import { testPlugin } from '../dsh/dsh.ts'
import { expect, test } from '../dsh/fixtures.ts'

test.afterEach(({ dsh }) => dsh.api.get('compaction.reset'))

test('the panel previews a sleeping session without touching it, and saves by keyboard', async ({
  app,
  dsh,
  model,
  page,
  session,
}) => {
  await work(session, readings(5))
  await session.call('rename', { title: 'Sleeping' })
  await dsh.restart()
  const [log, requests] = [session.log(), model.requests.length]
  await app.open(await dsh.session())
  const panel = await app.openCompactionPanel()

  await panel.getByRole('switch', { name: 'Bulky outputs' }).press('Space')
  await panel.getByRole('button', { name: 'Move Bulky outputs down' }).focus()
  await page.keyboard.press('Enter')
  await page.keyboard.press('Enter')
  await panel.getByRole('button', { name: 'Options for Bulky outputs' }).click()
  await panel.getByRole('combobox', { name: 'Session' }).selectOption({ label: 'Sleeping' })
  await panel.getByRole('button', { name: 'Preview' }).click()
  const preview = panel.getByRole('region', { name: 'Preview' })
  await expect(preview.getByText(/% saved/)).toBeVisible()
  await preview.getByText('Official head/tail trim').click()
  await preview
    .getByText(/^r\d+ · bash/)
    .first()
    .click()
  await expect(preview.getByRole('textbox', { name: 'Before' })).toHaveValue(/part0 00800/)
  await expect(preview.getByRole('textbox', { name: 'After' })).toHaveValue(/tool result middle pruned/)
  await app.expectAccessible(panel)
  // Waking a session logs an event.
  expect([session.log(), model.requests.length]).toEqual([log, requests])
  expect((await dsh.api.get('compaction.settings')).settings.steps[1]).toMatchObject({ id: 'bulky', enabled: false })

  await panel.getByRole('button', { name: 'Save' }).press('Enter')
  await expect(panel.getByText(/^Saved/)).toBeVisible()
  await dsh.restart()
  expect((await dsh.api.get('compaction.settings')).settings.steps[3]).toMatchObject({ id: 'bulky', enabled: true })
})

test('another plugin’s method runs as a step, and its broken one is reported and skipped', async ({ app, ownDsh }) => {
  const dsh = await ownDsh({ plugins: [testPlugin('compaction-method')] })
  const session = await dsh.session()
  await configure(dsh, { 'broken': {}, 'last-lines': { lines: 1 } }, LOW_THRESHOLD)
  expect((await work(session, readings(6))).text).toMatch(/\[compacted: last lines of r\d+\]\npart0 01667\n/)

  await app.open(session)
  const panel = await app.openCompactionPanel()
  await expect(panel.getByRole('switch', { name: 'Last lines' })).toBeChecked()
  await expect(panel.getByText('Broken was skipped: This method always fails.')).toBeVisible()
})
