import { readFileSync } from 'node:fs'
import type { App } from '../dsh/app.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { approvalIn, expectNotRun, expectRanFresh } from '../dsh/outcome.ts'
import { APPROVAL } from '../dsh/script.ts'

const expectParts = (app: App, kinds: string[]) =>
  expect
    .poll(() => app.firstMessage.locator('[data-part]').evaluateAll(parts => parts.map(part => part.dataset.part)))
    .toEqual(kinds)

const toggle = (app: App, name: string) => app.dialog.getByRole('switch', { name }).click()

const NOTE = '跳过第 3 步 🙂\n/plan is not a command here, nor {{model}} a variable.'
const PLAN = '# ../修复: a/b\n\n正文 🙂\n'

test('the first message is shaped in the preview, and sent as it was last shown', async ({
  app,
  context,
  dsh,
  page,
  session,
  settings,
}) => {
  async function expectExported(what: string, text: string) {
    await app.dialog.getByRole('button', { name: `Copy ${what}` }).click()
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(text)
    const downloading = page.waitForEvent('download')
    await app.dialog.getByRole('button', { name: `Download ${what}` }).click()
    const download = await downloading
    expect(download.suggestedFilename()).toMatch(/^[^./][^/]*\.md$/)
    expect(readFileSync(await download.path(), 'utf8')).toBe(text)
  }
  const note = app.dialog.getByRole('textbox', { name: app.word('note') })
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await settings({ unlimitedBudget: false })
  for (let rule = 1; rule <= 7; rule++) await session.chat(`Rule ${rule}: 保持简单。`)
  await session.plan({ plan: PLAN })
  await app.openDialog(session)
  await expectExported('plan', PLAN)

  await test.step('a note survives closing and reloading', async () => {
    await note.fill(NOTE)
    await page.keyboard.press('Escape')
    await page.reload()
    await app.button('options', app.card).click()
    await expect(note).toHaveValue(NOTE)
  })

  await test.step('the switches start from Settings, and the Minimal preset gets runtime context', async () => {
    await app.openPreview()
    await expectParts(app, ['intro', 'earlier', 'instructions', 'plan', 'note', 'closing'])
    await toggle(app, 'Unlimited token budget reminder')
    await expect(app.select('Agent preset')).toHaveValue('standard')
    await app.select('Agent preset').selectOption('minimal')
    await expectParts(app, ['intro', 'budget', 'runtime', 'earlier', 'instructions', 'plan', 'note', 'closing'])
    await toggle(app, 'Runtime context')
    await expectParts(app, ['intro', 'budget', 'earlier', 'instructions', 'plan', 'note', 'closing'])
    await toggle(app, 'Runtime context')
    await expectParts(app, ['intro', 'budget', 'runtime', 'earlier', 'instructions', 'plan', 'note', 'closing'])
  })

  await test.step('earlier messages are listed, with the latest few ticked', async () => {
    const rule = (number: number) => app.dialog.getByRole('checkbox', { name: `Rule ${number}:` })
    await expect(rule(2)).not.toBeChecked()
    await expect(rule(3)).toBeChecked()
    await rule(1).click()
    await rule(7).click()
    await expect(app.firstMessage).not.toContainText('Rule 7')
  })

  await test.step('a message queued behind the preview refreshes it instead of running unseen', async () => {
    await page.route('**/great-plan/execute', route => session.send('Use tabs.').then(() => route.continue()), {
      times: 1,
    })
    await app.confirmPreview()
    await expect(app.problem('preview-changed')).toBeVisible()
    await expect(app.firstMessage).toContainText('Use tabs.')
    await expectNotRun(session)
  })

  await toggle(app, 'Original user instructions')
  await expect(app.firstMessage).not.toContainText('Plan the marker.')
  await expect(app.button('confirmFresh')).toBeEnabled()
  await expectExported('message', (await app.firstMessage.textContent())!)
  const shown = await app.confirmPreview()
  const { target, first } = await expectRanFresh(session)
  expect(approvalIn(first).text).toBe(shown)
  expect(shown).not.toContain('Plan the marker.')
  expect(shown.match(/Rule \d: 保持简单。/g)!.map(line => line[5])).toEqual(['1', '3', '4', '5', '6'])
  const positions = [PLAN, NOTE, APPROVAL].map(part => shown.indexOf(part))
  expect(positions.filter(position => position > 0).toSorted((a, b) => a - b)).toEqual(positions)
  for (const fact of [session.workspace.path, process.platform, Intl.DateTimeFormat().resolvedOptions().timeZone])
    expect(shown).toContain(fact)
  expect(target.log()[0]!.agentPreset).toBe('minimal')
  expect((await dsh.api.get('settings')).settings).toMatchObject({ unlimitedBudget: false, includeInstructions: true })
})
