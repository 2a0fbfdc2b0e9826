import type { Locator } from '@playwright/test'
import type { App } from '../dsh/app.ts'
import { PLANNER_NAME, PRO } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { expectRanFresh, expectStillPending } from '../dsh/outcome.ts'

const hasFocus = (target: Locator) => target.evaluate(element => element.contains(document.activeElement))

async function tabTo({ page }: App, target: Locator): Promise<void> {
  await expect(target).toBeEnabled()
  for (let presses = 0; presses < 80 && !(await hasFocus(target)); presses++) await page.keyboard.press('Tab')
  await expect(target).toBeFocused()
}

/** Playwright marks a key that is already down as a repeat, as a keyboard does. */
async function holdKey({ page }: App, key: string): Promise<void> {
  for (let repeats = 0; repeats < 15; repeats++) {
    await page.keyboard.down(key)
    await page.waitForTimeout(30)
  }
  await page.keyboard.up(key)
}

test.beforeEach(({ session }) => session.plan())

test('the keyboard alone picks a model, adds a note and starts a fresh session', async ({ app, page, session }) => {
  await app.open(session)
  await tabTo(app, app.button('options', app.card))
  await page.keyboard.press('Enter')
  await expect(app.button('execute')).toBeEnabled()

  await test.step('focus starts on no executing button, stays in the dialog and returns to the entry', async () => {
    for (const key of ['execute', 'compact', 'fresh'] as const) await expect(app.button(key)).not.toBeFocused()
    for (const key of [...Array(25).fill('Tab'), ...Array(30).fill('Shift+Tab')]) {
      expect(await hasFocus(app.dialog)).toBe(true)
      await page.keyboard.press(key)
    }
    await page.keyboard.press('Escape')
    await expect(app.button('options', app.card)).toBeFocused()
  })

  await page.keyboard.press('Enter')
  await tabTo(app, app.select('Search models'))
  await page.keyboard.type('pro')
  await page.keyboard.press('Enter')
  await tabTo(app, app.select('Effort'))
  await page.keyboard.type('Max')
  await tabTo(app, app.dialog.getByRole('textbox', { name: app.word('note') }))
  await page.keyboard.type('One\nTwo')
  await tabTo(app, app.button('fresh'))
  await page.keyboard.press('Enter')
  await tabTo(app, app.button('confirmFresh'))
  await page.keyboard.press('Enter')
  const { first } = await expectRanFresh(session)
  expect(first).toMatchObject({ model: PRO.model, effort: 'max', text: expect.stringContaining('One\nTwo') })
})

test('a held key and an input method run nothing', async ({ app, model, page, session }) => {
  await app.openDialog(session)

  await test.step('an input method’s Enter and Escape choose, execute and close nothing', async () => {
    const devtools = await page.context().newCDPSession(page)
    for (const field of [app.select('Search models'), app.dialog.getByRole('textbox', { name: app.word('note') })]) {
      for (const key of ['Enter', 'Escape']) {
        await field.focus()
        await devtools.send('Input.imeSetComposition', { text: 'pro', selectionStart: 3, selectionEnd: 3 })
        await devtools.send('Input.dispatchKeyEvent', {
          type: 'rawKeyDown',
          key,
          code: key,
          windowsVirtualKeyCode: 229,
        })
        await devtools.send('Input.insertText', { text: 'pro' })
        // Safari ends the composition first, and marks the key only by its code.
        await devtools.send('Input.dispatchKeyEvent', {
          type: 'rawKeyDown',
          key,
          code: key,
          windowsVirtualKeyCode: 229,
        })
        await expect(field).toHaveValue('pro')
        await field.clear()
      }
    }
    await expect(app.dialog.getByRole('option', { name: PLANNER_NAME })).toBeChecked()
  })

  await test.step('a held key opens the dialog or the preview and does no more, even on an executing button', async () => {
    await page.keyboard.press('Escape')
    await expect(app.button('options', app.card)).toBeFocused()
    await holdKey(app, 'Enter')
    await expect(app.button('execute')).toBeEnabled()

    for (const key of ['Enter', 'Space']) {
      await app.dialog.getByRole('textbox', { name: app.word('note') }).focus()
      await page.keyboard.down(key)
      await app.button('execute').focus()
      await holdKey(app, key)
    }
    await expect(app.button('execute')).toBeEnabled()

    await app.button('fresh').focus()
    await holdKey(app, 'Enter')
    await expect(app.button('confirmFresh')).toBeEnabled()
  })

  await test.step('Enter held through a failed summary takes none of the ways out', async () => {
    await page.reload()
    await app.button('options', app.card).click()
    await expect(app.button('compact')).toBeEnabled()
    model.on({ kind: 'summary' }, { error: { status: 400, message: 'No.' } })
    await app.button('compact').focus()
    await app.page.keyboard.down('Enter')
    await expect(app.problem('summary-failed')).toBeVisible()
    await holdKey(app, 'Enter')
    await expect(app.problem('summary-failed')).toBeVisible()
    expect(model.received({ kind: 'summary' })).toHaveLength(1)
  })

  await expectStillPending(session)
})
