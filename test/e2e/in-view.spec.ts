/** Our entries stay in view and labelled, whatever DSH folds away and however narrow the page. */
import type { Locator } from '@playwright/test'
import { CREATE, PRO, refusal } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { approvalIn, expectNotRun, expectRanFresh } from '../dsh/outcome.ts'

const WIDE = { width: 1440, height: 720 }
const BESIDE_THE_PANE = { width: 1280, height: 720 }
const PHONE = { width: 360, height: 720 }

/** The label is drawn whole, in no more lines than given, and the button is neither cut off nor covered. */
async function expectLabelled(scope: Locator, label: string, lines = 1) {
  const button = scope.getByRole('button').filter({ hasText: label })
  await expect(button).toHaveText(label, { useInnerText: true })
  await expect(button).toBeInViewport({ ratio: 0.99 })
  await button.click({ trial: true })
  const drawn = await button.evaluate(element => {
    const text = document.createRange()
    text.selectNodeContents(element.lastChild!)
    const room = element.lastElementChild === element.lastChild ? element.lastElementChild! : element
    // Within the borders and not rounded, since a fraction of a pixel too little draws an ellipsis.
    const spare = room.getBoundingClientRect().width - 2 * room.clientLeft - text.getBoundingClientRect().width
    return { lines: text.getClientRects().length, spare }
  })
  expect(drawn.lines).toBeLessThanOrEqual(lines)
  expect(drawn.spare).toBeGreaterThanOrEqual(0)
  return button
}

/** The card's actions are of one height, in two rows at most, and those begin and end together. */
async function expectTidyRows(card: Locator) {
  const boxes = await card
    .locator('[role=status] + * button')
    .evaluateAll(buttons => buttons.map(button => button.getBoundingClientRect().toJSON()))
  const rows = [...Map.groupBy(boxes, box => box.top).values()]
  expect(rows.length).toBeLessThanOrEqual(2)
  expect(new Set(boxes.map(box => box.height)).size).toBe(1)
  expect(rows.at(-1)![0].left).toBeCloseTo(rows[0]![0].left, 0)
  expect(rows.at(-1)!.at(-1).right).toBeCloseTo(rows[0]!.at(-1).right, 0)
}

test("on the card our buttons are as large as DSH's own, in two tidy rows at most", async ({
  app,
  dsh,
  page,
  session,
  settings,
}) => {
  async function expectEntries(...labels: string[]) {
    await page.setViewportSize(WIDE)
    await app.open(session)
    for (const size of [WIDE, BESIDE_THE_PANE, PHONE]) {
      await page.setViewportSize(size)
      if (size === PHONE) await app.closePlanPane()
      for (const label of labels) await expectLabelled(app.card, label, size === PHONE ? 2 : 1)
      await expect(app.button('approve', app.card)).toBeInViewport({ ratio: 0.99 })
      await expectTidyRows(app.card)
    }
  }
  await session.plan()
  await expectEntries('Execution options')
  await settings({ oneClick: true })
  await expectEntries('Execution options', 'Approve in new session')

  const other = await dsh.session({ workspace: session.workspace })
  const remember = { model: { ...PRO, effort: 'low' }, preset: null, compactionMode: 'summary', route: 'compact' }
  await dsh.api.get('execute', { review: await other.plan(), route: 'in-place', remember })
  await other.idle()
  await expectEntries('Execution options', 'Execute on V4-Pro')
  await expect(app.button('oneClick', app.card)).toBeHidden()
})

test("Retry, both links and the run's state are in the header, also after a crash and after the turn", async ({
  app,
  dsh,
  page,
  session,
}) => {
  const inHeader = async (label: string) => {
    await page.setViewportSize(WIDE)
    await expectLabelled(app.header, label)
    await page.setViewportSize(PHONE)
    return expectLabelled(app.header, label)
  }
  const review = await session.plan()
  await dsh.fault('fail', CREATE)
  expect(await dsh.api.ask('execute', { review, route: 'fresh', note: 'Be brief.' })).toMatchObject(
    refusal('create-failed'),
  )
  await dsh.restart('SIGKILL')
  await app.open(session)
  await expect(page.getByText(/approved but (has )?not started/).last()).toBeVisible()
  await expectNotRun(session)
  await (await inHeader('Retry')).click()
  const { target, first } = await expectRanFresh(session)
  expect(approvalIn(first).text).toContain('Be brief.')
  await expect.poll(() => app.currentSessionId()).toBe(target.id)

  await inHeader('Run finished')
  await app.expectAccessible(app.header.locator('div:has(> button:text("Run finished"))'))
  await (await inHeader('Open the planning session')).click()
  await expect.poll(() => app.currentSessionId()).toBe(session.id)

  const link = await inHeader('Open the executing session')
  await dsh.api.call('workspace.archiveSession', { sessionId: target.id })
  await page.reload()
  await link.click()
  await expect(page.getByRole('alert').filter({ hasText: 'That session is archived' })).toBeVisible()
  expect(await app.currentSessionId()).toBe(session.id)
})
