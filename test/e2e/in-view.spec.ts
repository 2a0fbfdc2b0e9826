/** Our entries stay in view and labelled, whatever DSH folds away and however narrow the page. */
import type { Locator } from '@playwright/test'
import { CREATE } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { expectRanFresh } from '../dsh/outcome.ts'

const WIDE = { width: 1440, height: 720 }
const PHONE = { width: 360, height: 720 }

/** The label is drawn, on one line, and the button is neither cut off nor covered. */
async function expectLabelled(scope: Locator, label: string) {
  const button = scope.getByRole('button').filter({ hasText: label })
  await expect(button).toHaveText(label, { useInnerText: true })
  await expect(button).toBeInViewport({ ratio: 0.99 })
  await button.click({ trial: true })
  expect(
    await button.evaluate(element => {
      const text = document.createRange()
      text.selectNode(element.lastChild!)
      return text.getClientRects().length
    }),
  ).toBe(1)
  return button
}

test("on the card our buttons are as large as DSH's own, and fit", async ({ app, page, session, settings }) => {
  await settings({ oneClick: true })
  await session.plan()
  await page.setViewportSize(WIDE)
  await app.open(session)
  for (const size of [WIDE, PHONE]) {
    await page.setViewportSize(size)
    if (size === PHONE) await app.closePlanPane()
    const approve = await app.button('approve', app.card).boundingBox()
    for (const label of ['Execution options', 'Approve in new session']) {
      const ours = await (await expectLabelled(app.card, label)).boundingBox()
      expect(ours!.height).toBe(approve!.height)
    }
    await expect(app.button('approve', app.card)).toBeInViewport({ ratio: 0.99 })
  }
})

test('Retry, both links and the end of keeping are in the header, also after the turn', async ({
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
  await dsh.api.ask('execute', { review, route: 'fresh' })
  await dsh.fault('clear')
  await app.open(session)
  await (await inHeader('Retry')).click()
  const { target } = await expectRanFresh(session)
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
