import { PLANNER, PLANNER_NAME, PRO } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { approvalsOnDisk, expectRanFresh, expectRanOnce, occurrences } from '../dsh/outcome.ts'

test('choices are kept for the workspace, never a wider permission, and can be cleared', async ({
  app,
  dsh,
  session,
}) => {
  const saved = await dsh.savedDefaultModel()
  const checked = (name: string) => expect(app.dialog.getByRole('option', { name })).toBeChecked()
  await session.plan()
  await app.openDialog(session)
  await app.chooseModel('DeepSeek-V4-Pro', 'Low')
  await app.dialog.getByRole('radio', { name: 'Instant' }).check()
  await app.dialog.getByRole('checkbox', { name: 'Use these choices next time' }).check()
  await app.openPreview()
  await app.select('Agent preset').selectOption('minimal')
  await app.select('Permission').selectOption('danger-full-access')
  await app.confirmPreview()
  await expectRanFresh(session)
  await dsh.restart()
  expect(await dsh.savedDefaultModel()).toEqual(saved)

  const elsewhere = await dsh.session()
  await elsewhere.plan()
  await app.openDialog(elsewhere)
  await checked(PLANNER_NAME)

  const next = await dsh.session({ workspace: session.workspace })
  await next.plan()
  expect(next.requests()[0]!.model).toBe(PLANNER)
  await app.openDialog(next)
  await checked('DeepSeek-V4-Pro')
  await expect(app.select('Effort')).toHaveValue('low')
  await expect(app.dialog.getByRole('radio', { name: 'Instant' })).toBeChecked()
  await app.openPreview()
  await expect(app.select('Agent preset')).toHaveValue('minimal')
  await expect(app.select('Permission')).toHaveValue('workspace-write')

  await app.open(next)
  const row = (await app.openSettings()).getByRole('listitem').filter({ hasText: session.workspace.path })
  await expect(row).toContainText(/deepseek-v4-pro/i)
  await row.getByRole('button').click()
  await expect(row).toBeHidden()
  await app.page.keyboard.press('Escape')
  await app.button('options', app.card).click()
  await checked(PLANNER_NAME)
})

test('the card offers the remembered choices, and one click runs the plan on them with the note', async ({
  app,
  dsh,
  session,
}) => {
  await session.plan()
  await app.openDialog(session)
  await app.chooseModel('DeepSeek-V4-Pro', 'Low')
  await app.dialog.getByRole('checkbox', { name: 'Use these choices next time' }).check()
  await app.button('execute').click()
  await expectRanOnce(session)

  const next = await dsh.session({ workspace: session.workspace })
  await next.plan()
  await app.openDialog(next)
  await app.dialog.getByRole('textbox', { name: app.word('note') }).fill('Keep the 问候 as it is.')
  await app.page.reload()
  await app.card.getByRole('button', { name: 'Execute on V4-Pro', exact: true }).dblclick()

  const first = await next.executed()
  await next.idle()
  expect(await approvalsOnDisk(next)).toEqual([next.id, session.id])
  expect(first).toMatchObject({ model: PRO.model, effort: 'low' })
  expect(occurrences(first.text, 'Keep the 问候 as it is.')).toBe(1)
  await expect(app.header.getByRole('button', { name: 'Run finished' })).toBeVisible()
  await expect(app.header).not.toContainText('not sent')
  await expect(app.dialog).toBeHidden()
})
