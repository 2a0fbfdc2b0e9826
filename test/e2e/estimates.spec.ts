import { PRO } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { explore } from '../dsh/script.ts'

const RECOMMENDED = '[data-route][data-recommended=true]'

/** About 65,000 tokens. */
const longHistory = { steps: Array.from({ length: 14 }, (_, step) => explore(16_000, `finding-${step}`)) }

test.use({ viewport: { width: 1280, height: 720 } })

test('the recommendation moves with the model, and one click follows it', async ({ app, session }) => {
  await session.plan(longHistory)
  await app.openDialog(session)
  // Radix's focus guards would restyle this whole conversation.
  await expect(app.page.locator('[data-radix-focus-guard]')).toHaveCount(0)
  const inPlace = app.dialog.getByRole('meter', { name: 'Context in place' })
  await expect(inPlace).toHaveText(/^About \d+K tokens, \d+K probably cached$/)
  await expect(app.dialog.locator(RECOMMENDED)).toHaveAttribute('data-route', 'in-place')
  const widths = await app.dialog
    .getByRole('meter')
    .evaluateAll(bars =>
      bars.map(
        ({ firstElementChild: track }) =>
          [...track!.children].reduce((sum, part) => sum + part.getBoundingClientRect().width, 0) /
          track!.getBoundingClientRect().width,
      ),
    )
  expect(widths[0]).toBeCloseTo(1, 1)
  expect(widths[2]).toBeGreaterThan(0.08)
  expect(widths[2]).toBeLessThan(0.25)

  await app.chooseModel('Acme Small')
  await expect(app.dialog).toContainText('The history does not fit Acme Small')
  await expect(inPlace).toContainText('of 16K tokens')
  await expect(app.dialog.locator(RECOMMENDED)).toHaveAttribute('data-route', 'fresh')
  for (const route of ['execute', 'compact', 'fresh'] as const)
    await expect(app.button(route)).toBeInViewport({ ratio: 1 })

  await app.chooseModel('Acme Medium')
  await expect(app.dialog).toContainText('would set off automatic compaction, which starts at 32K')

  await app.chooseModel('DeepSeek-V4-Pro')
  await expect(app.dialog).toContainText(/Why “Instant”: \d+K tokens would be sent with no cache; Instant leaves \d+K/)
  await expect(app.dialog.getByText(/[\d,.]+K? → [\d,.]+K?/)).toBeVisible()
  await app.button('compact').click()
  const { model, text } = await session.executed()
  expect([model, text.includes('finding-0 00100'), text.includes('finding-13 00100')]).toEqual([PRO.model, false, true])
  expect(session.dsh.model.received({ kind: 'summary' })).toEqual([])
})

test('a large plan is recommended in phases, and its button opens the preview with them on', async ({
  app,
  session,
}) => {
  const phase = (number: number) =>
    `## Phase ${number}: Part ${number}\n\n${Array.from({ length: 7 }, (_, file) => `- Edit \`src/part${number}/file${file}.ts\`.`).join('\n')}\n`
  await session.plan({ plan: `# Move every part\n\n${[1, 2, 3].map(phase).join('\n')}` })
  await app.openDialog(session)
  await expect(app.dialog).toContainText('Why “Phases”: 3 phases and 21 files')
  const inPhases = app.dialog.getByRole('button', { name: 'Run in phases…' })
  await expect(inPhases).toBeInViewport({ ratio: 1 })
  await inPhases.click()
  await expect(app.dialog.getByRole('switch', { name: 'Run phase by phase' })).toBeChecked()
})
