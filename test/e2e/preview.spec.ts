import type { App } from '../dsh/app.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { approvalIn, expectNotRun, expectRanFresh, occurrences } from '../dsh/outcome.ts'
import { PLAN } from '../dsh/script.ts'

const expectParts = (app: App, kinds: string[]) =>
  expect
    .poll(() => app.firstMessage.locator('[data-part]').evaluateAll(parts => parts.map(part => part.dataset.part)))
    .toEqual(kinds)

const toggle = (app: App, name: string) => app.dialog.getByRole('switch', { name }).click()

test('the switches start from Settings and hold for one run', async ({ app, dsh, session, settings }) => {
  await settings({ unlimitedBudget: false })
  await session.plan()
  await app.openDialog(session)
  await app.openPreview()
  await expectParts(app, ['intro', 'instructions', 'plan', 'closing'])
  await toggle(app, 'Unlimited token budget reminder')
  await toggle(app, 'Original user instructions')
  await expectParts(app, ['intro', 'budget', 'plan', 'closing'])
  const shown = await app.confirmPreview()
  expect(approvalIn((await expectRanFresh(session)).first).text).toBe(shown)
  expect(shown).not.toContain('Plan the marker.')
  expect((await dsh.api.get('settings')).settings).toMatchObject({ unlimitedBudget: false, includeInstructions: true })
})

test('the Minimal preset gets runtime context, with the clock reading that was shown', async ({ app, session }) => {
  await session.plan()
  await app.openDialog(session)
  await app.openPreview()
  await expect(app.select('Agent preset')).toHaveValue('standard')
  await app.select('Agent preset').selectOption('minimal')
  await expectParts(app, ['intro', 'budget', 'runtime', 'instructions', 'plan', 'closing'])
  await toggle(app, 'Runtime context')
  await expectParts(app, ['intro', 'budget', 'instructions', 'plan', 'closing'])
  await toggle(app, 'Runtime context')
  await expectParts(app, ['intro', 'budget', 'runtime', 'instructions', 'plan', 'closing'])

  const shown = await app.confirmPreview()
  const { target, first } = await expectRanFresh(session)
  expect(approvalIn(first).text).toBe(shown)
  for (const fact of [session.workspace.path, process.platform, Intl.DateTimeFormat().resolvedOptions().timeZone]) {
    expect(shown).toContain(fact)
  }
  expect(target.log()[0]!.agentPreset).toBe('minimal')
})

test('a message queued behind the preview refreshes it instead of running unseen', async ({ app, session }) => {
  await session.plan()
  await app.openDialog(session)
  await app.openPreview()
  await app.page.route(
    '**/great-plan/execute',
    async route => {
      await session.send('Use tabs.')
      await route.continue()
    },
    { times: 1 },
  )
  await app.confirmPreview()
  await expect(app.problem('preview-changed')).toBeVisible()
  await expect(app.firstMessage).toContainText('Use tabs.')
  await expectNotRun(session)

  const shown = await app.confirmPreview()
  expect(approvalIn((await expectRanFresh(session)).first).text).toBe(shown)
})

test('earlier messages are listed, the latest few ticked, and only ticked ones go along', async ({ app, session }) => {
  for (let rule = 1; rule <= 7; rule++) await session.chat(`Rule ${rule}: 保持简单。`)
  await session.plan()
  await app.openDialog(session)
  await app.openPreview()
  const rule = (number: number) => app.dialog.getByRole('checkbox', { name: `Rule ${number}:` })
  await expect(rule(2)).not.toBeChecked()
  await expect(rule(3)).toBeChecked()
  await rule(1).click()
  await rule(7).click()
  await expect(app.firstMessage).not.toContainText('Rule 7')

  const shown = await app.confirmPreview()
  expect(approvalIn((await expectRanFresh(session)).first).text).toBe(shown)
  expect(shown.match(/Rule \d: 保持简单。/g)!.map(line => line[5])).toEqual(['1', '3', '4', '5', '6'])
})

/** `length` code points, with all that a careless copy would change. */
function awkwardPlan(length: number): string {
  const start = [...`${PLAN}\r\n中文 👩‍👩‍👧 e\u0301 \u2028\t{{x}} $& \r  \n`]
  return `${start.join('')}${[...'😀 line\r\n'.repeat(length / 8)].slice(start.length).join('')}`
}

test('a plan of 128,000 characters is carried exactly, with a hint that it is long', async ({ app, session }) => {
  // DSH draws the whole plan in its pane, and the page takes no click meanwhile.
  test.slow()
  app.page.setDefaultTimeout(90_000)
  const plan = awkwardPlan(128_000)
  expect([...plan]).toHaveLength(128_000)
  await session.plan({ plan })
  await app.openDialog(session)
  await app.openPreview()
  await expect(app.dialog).toContainText('32,000')
  const shown = await app.confirmPreview()
  const { text } = approvalIn((await expectRanFresh(session)).first)
  expect(text === shown).toBe(true)
  expect(occurrences(text, plan)).toBe(1)
})
