import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../dsh/fixtures.ts'
import { bash } from '../dsh/script.ts'
import { commitAll, git } from '../dsh/tree.ts'
import { PlanTab } from './plan-tab.ts'

const planWith = (check: string) => `# Add a sum\n\n1. Write \`sum.sh\`.\n2. Have it print 3.\n\nCheck: \`${check}\`\n`
const OVER = { text: 'Over.' }

test("a small plan's check is tried, sends its executor back in place, and ends green", async ({
  app,
  model,
  session,
}) => {
  git(session.workspace.path, 'init')
  commitAll(session.workspace.path)
  const tab = new PlanTab(app)
  await session.plan({ plan: planWith('bash sum.sh') })
  await app.openDialog(session)
  await expect(app.dialog.locator('[data-recommended=true]')).toHaveAttribute('data-route', 'in-place')
  await expect(app.dialog.getByRole('switch', { name: 'Check the result' })).toBeChecked()
  await expect(app.dialog).not.toContainText('2 phases')
  for (const key of ['execute', 'compact', 'fresh'] as const) await expect(app.button(key)).toBeInViewport({ ratio: 1 })

  await tab.button('Try the checks', app.dialog).press('Enter')
  await expect(app.dialog.getByRole('group', { name: 'Output' })).toContainText('sum.sh: No such file')
  await app.expectAccessible()

  model.reset()
  const writes = (script: string) => bash(`echo '${script}' > sum.sh`)
  model.queue({ sessionId: session.id }, writes('echo $((1 + 2)'), OVER, writes('echo $((1 + 2))'), OVER)
  await app.button('execute').click()
  await tab.show()
  await expect
    .poll(async () => (await session.dsh.api.get('runs', { sessionId: session.id })).runs[0], { timeout: 60_000 })
    .toMatchObject({ route: 'in-place', state: 'done', verdict: { isGreen: true }, phases: [{ refusals: 1 }] })
  await expect(tab.body).toContainText(/check passed/i)
  const told = model.received({ sessionId: session.id }).map(({ text }) => text)
  expect(told.at(-4)).toMatch(/not from the user\. Your check was tried.*sum\.sh: No such file/s)
  expect(told.at(-2)).toContain('unexpected EOF')
})

test("a trial has the executor's permission, and ends when the dialog goes", async ({ app, page, session }) => {
  const at = (name: string) => join(session.workspace.path, name)
  const tab = new PlanTab(app)
  const field = app.dialog.getByRole('textbox', { name: 'Check for the whole plan' })
  await session.plan({ plan: planWith('bash sum.sh') })
  await app.openDialog(session)
  await app.openPreview()

  await app.select('Permission').selectOption('read-only')
  await field.fill('touch written')
  await tab.button('Try the checks', app.dialog).click()
  await expect(app.firstMessage.locator('[data-part=reports]')).toContainText('touch written')
  expect(existsSync(at('written'))).toBe(false)

  await app.select('Permission').selectOption('workspace-write')
  await field.fill('echo $$ > pid; exec tail -f /dev/null')
  await tab.button('Try the checks', app.dialog).click()
  const pid = () => (existsSync(at('pid')) ? readFileSync(at('pid'), 'utf8').trim() : '')
  await expect.poll(pid).not.toBe('')
  expect(() => process.kill(Number(pid()), 0)).not.toThrow()
  await page.keyboard.press('Escape')
  await expect(() => expect(() => process.kill(Number(pid()), 0)).toThrow('ESRCH')).toPass()
})
