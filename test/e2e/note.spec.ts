import { expect, test } from '../dsh/fixtures.ts'
import { approvalIn, expectRanFresh, expectRanOnce, occurrences } from '../dsh/outcome.ts'
import { APPROVAL, PLAN } from '../dsh/script.ts'

const NOTE = '跳过第 3 步 🙂\n/plan is not a command here, nor {{model}} a variable.'

test('a draft survives closing and reloading, and stands before the closing line', async ({ app, session }) => {
  const field = app.dialog.getByRole('textbox', { name: app.word('note') })
  await session.plan()
  await app.openDialog(session)
  await field.fill(NOTE)
  await app.page.keyboard.press('Escape')
  await app.page.reload()
  await app.button('options', app.card).click()
  await expect(field).toHaveValue(NOTE)

  await app.openPreview()
  const shown = await app.confirmPreview()
  expect(approvalIn((await expectRanFresh(session)).first).text).toBe(shown)
  const positions = [PLAN, NOTE, APPROVAL].map(part => shown.indexOf(part))
  expect(positions.filter(position => position > 0).toSorted((a, b) => a - b)).toEqual(positions)
})

test('a note typed in the dialog goes with Execute plan, and is not offered for the next plan', async ({
  app,
  session,
}) => {
  const field = app.dialog.getByRole('textbox', { name: app.word('note') })
  await session.plan()
  await app.openDialog(session)
  await field.fill(NOTE)
  await app.button('execute').click()
  expect(occurrences((await expectRanOnce(session)).text, NOTE)).toBe(1)

  await session.plan({ plan: '# The next plan' })
  await app.button('options', app.card).click()
  await expect(field).toHaveValue('')
})
