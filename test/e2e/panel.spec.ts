import { App } from '../dsh/app.ts'
import { expect, test } from '../dsh/fixtures.ts'

test.afterEach(({ dsh }) => dsh.api.get('compaction.reset'))

test('two tabs keep each other’s fields, the threshold shown is the one that applies, and Reset asks first', async ({
  app,
  context,
  dsh,
  session,
}) => {
  const other = new App(await context.newPage(), 'en')
  const [a, b] = await Promise.all(
    [app, other].map(async tab => {
      await tab.open(session)
      return tab.openCompactionPanel()
    }),
  )
  const field = (panel, name) => panel.getByRole('textbox', { name })
  const press = (panel, name) => panel.getByRole('button', { name, exact: true }).click()
  const saved = async () => (await dsh.api.get('compaction.settings')).settings

  await field(b, 'Budget').fill('5000')
  await field(a, 'Threshold').fill('90')
  await expect(a.getByText(/^DeepSeek.*starts at 67.8% \(678,464 tokens\)/)).toBeVisible()
  for (const panel of [a, b]) {
    await press(panel, 'Save')
    await expect(panel.getByText(/^Saved/)).toBeVisible()
  }
  const both = { namedReadTokens: 5000, automatic: { thresholdPercent: 90 } }
  expect(await saved()).toMatchObject(both)
  await expect(field(a, 'Budget')).toHaveValue('5000')
  await expect(field(b, 'Threshold')).toHaveValue('90')

  await press(a, 'Reset to defaults')
  await expect(a.getByText(/^Erase/)).toBeInViewport()
  expect(await saved()).toMatchObject(both)
  await press(a, 'Reset')
  await expect(field(b, 'Budget')).toHaveValue('20000')
})
