import { App } from '../dsh/app.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { expectRanFresh, expectRanOnce } from '../dsh/outcome.ts'

test('a double click does one thing at each step, and one click outside closes the dialog', async ({
  app,
  page,
  session,
}) => {
  await session.plan()
  await app.open(session)
  await app.button('options', app.card).dblclick({ delay: 150 })
  await expect(app.button('execute')).toBeEnabled()
  await page.mouse.click(5, 5)
  await expect(app.dialog).toBeHidden()

  await app.button('options', app.card).click()
  await app.button('fresh').dblclick({ delay: 100 })
  await expect(app.firstMessage).toBeVisible()
  await expect(app.button('confirmFresh')).toBeEnabled()
  expect(await session.standing()).toEqual({ state: 'pending' })

  await app.button('confirmFresh').dblclick()
  const { target } = await expectRanFresh(session)
  expect(await session.others()).toEqual([target.id])
})

test('two tabs choose different routes: one runs, and the other leads there', async ({ app, context, session }) => {
  await session.plan()
  const other = new App(await context.newPage())
  await app.openDialog(session)
  await other.openDialog(session)
  const overtaken = Promise.withResolvers<void>()
  await other.page.route('**/great-plan/execute', route => overtaken.promise.then(() => route.continue()))
  await other.button('execute').click()
  await app.openPreview()
  await app.button('confirmFresh').click()
  const { target } = await expectRanFresh(session)
  overtaken.resolve()

  await expect(other.problem('already-handled')).toBeVisible()
  await other.button('openExecutor').click()
  await expect.poll(() => other.currentSessionId()).toBe(target.id)
  await expectRanOnce(session, target.id)
})
