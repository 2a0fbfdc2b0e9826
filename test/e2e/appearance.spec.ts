import { expect, test } from '../dsh/fixtures.ts'
import { expectRanFresh } from '../dsh/outcome.ts'
import { longExploration, PLAN, PLAN_TITLE, submitPlan } from '../dsh/script.ts'

for (const [language, colorScheme] of [
  ['en', 'light'],
  ['zh', 'dark'],
] as const) {
  test.describe(`in ${language}, ${colorScheme}`, () => {
    test.use({ language, colorScheme })

    test('axe finds nothing from the card to the links', async ({ app, model, session, settings }) => {
      await settings({ oneClick: true })
      await session.chat('A standing rule.')
      await session.plan({ plan: `${PLAN}3. An old step.\n`, steps: longExploration() })
      model.queue({ sessionId: session.id }, submitPlan())
      await session.answer([], 'Drop step 3.')
      await session.review()
      await app.open(session)
      await app.expectAccessible(app.button('options', app.card))
      await app.expectAccessible(app.button('oneClick', app.card))

      await app.button('options', app.card).click()
      await expect(app.dialog.getByRole('meter')).toHaveCount(3)
      await app.expectAccessible()
      await app.dialog.getByRole('button', { name: PLAN_TITLE }).click()
      await app.expectAccessible()
      await app.button('whatChanged').click()
      await app.select(app.word('searchModels')).fill('nothing matches')
      await app.expectAccessible()

      model.queue({ kind: 'summary' }, { error: { status: 400, message: 'No.' } })
      const summary = model.hold({ kind: 'summary' })
      await app.button('compact').click()
      await summary.reached
      await app.expectAccessible()
      summary.release()
      await expect(app.button('retryCompaction')).toBeVisible()
      await expect(app.button('executeAnyway')).toBeVisible()
      await app.expectAccessible()
      await app.button('cancel').click()
      await app.button('options', app.card).click()

      await app.openPreview()
      await app.expectAccessible()
      await app.confirmPreview()
      await expectRanFresh(session)
      await app.expectAccessible(app.button('openPlanner', app.header))
      await app.expectAccessible((await app.openSettings()).locator('[data-slot="settings.section"]'))
    })

    test('every route needs no scrolling at 1280×720, and the card, the dialog and the preview fit 360 px', async ({
      app,
      page,
      session,
    }) => {
      const detail = 'More detail.\n\n'.repeat(100)
      const phases = [1, 2, 3, 4, 5].map(n => `## Phase ${n}\n\nCheck: \`test ${n}\`, \`npx eslint --fix ${n}\`\n\n`)
      const title = 'A-very-long-title-'.repeat(8)
      await session.plan({ plan: `# ${title}\n\n${'x'.repeat(300)}\n\n${detail}${phases.join('')}` })
      await app.openDialog(session)
      await expect(app.button('sizes')).toBeVisible()
      await expect(app.dialog.getByRole('meter')).toHaveCount(0)
      await expect(app.dialog.getByRole('textbox').first()).toHaveValue(/^test 1.*test 5$/s)
      await app.expectAccessible()
      for (const key of ['execute', 'compact', 'fresh'] as const)
        await expect(app.button(key)).toBeInViewport({ ratio: 1 })
      await page.keyboard.press('Escape')

      await page.setViewportSize({ width: 360, height: 640 })
      await app.closePlanPane()
      for (const key of ['options', 'approve'] as const)
        await expect(app.button(key, app.card)).toBeInViewport({ ratio: 1 })
      await app.button('options', app.card).click()
      const overflowing = () =>
        app.dialog
          .locator('button:visible, select, input:visible, textarea')
          .evaluateAll(controls =>
            controls
              .filter(
                control =>
                  control.getBoundingClientRect().left < 0 || control.getBoundingClientRect().right > innerWidth,
              )
              .map(control => control.outerHTML),
          )
      await expect(app.button('execute')).toBeEnabled()
      expect(await overflowing()).toEqual([])
      for (const key of ['execute', 'compact', 'fresh'] as const) {
        await app.button(key).scrollIntoViewIfNeeded()
        await expect(app.button(key)).toBeInViewport({ ratio: 0.99 })
      }
      await app.openPreview()
      expect(await overflowing()).toEqual([])
      await app.confirmPreview()
      await expectRanFresh(session)
    })
  })
}

test("the open dialog and old command cards follow DSH's theme and language live", async ({
  app,
  dsh,
  page,
  session,
}) => {
  await session.plan()
  await session.command('/great-plan-compact')
  await app.openDialog(session)
  const brightness = () =>
    app.dialog.evaluate(dialog => Number(getComputedStyle(dialog).backgroundColor.match(/\d+/)![0]))
  expect(await brightness()).toBeGreaterThan(200)
  await page.emulateMedia({ colorScheme: 'dark' })
  await expect.poll(brightness).toBeLessThan(80)

  const card = page.locator('[data-great-plan-card]')
  await expect(card).toContainText(/compacted/i)
  try {
    await dsh.api.call('settings.replace', { ns: 'locale', section: { preference: 'zh' } })
    await expect(page.getByRole('dialog', { name: '执行选项' }).getByRole('button', { name: '执行计划' })).toBeVisible()
    await expect(card).toContainText('压缩')
    await expect(app.card).toContainText('执行选项')
  } finally {
    await dsh.api.call('settings.replace', { ns: 'locale', section: {} })
  }
})
