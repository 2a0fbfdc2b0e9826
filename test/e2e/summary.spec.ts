import { PLANNER, PRO } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { expectNotRun, expectRanOnce } from '../dsh/outcome.ts'
import { longExploration, SUMMARY } from '../dsh/script.ts'

const FAILURE = { error: { status: 400, message: 'The summarizer is down.' } }

test('a summary is cancelled, fails, is given up, and at last is retried', async ({ app, model, session }) => {
  async function compact() {
    await app.chooseModel('DeepSeek-V4-Pro', 'Max')
    await app.button('compact').click()
  }
  async function failOnce() {
    model.queue({ kind: 'summary' }, FAILURE)
    await app.button('options', app.card).click()
    await compact()
    await expect(app.problem('summary-failed')).toBeVisible()
    await expect(app.dialog).toContainText(FAILURE.error.message)
    await expectNotRun(session)
  }
  await session.plan({ steps: longExploration() })
  await app.openDialog(session)

  await test.step('progress is shown, and closing the dialog cancels the summary', async () => {
    const summary = model.hold({ kind: 'summary' })
    await compact()
    const request = await summary.reached
    await expect(app.dialog.getByRole('status').filter({ hasText: /Compacting|Summarizing/ })).toBeVisible()

    await app.page.keyboard.press('Escape')
    await expect(app.dialog).toBeHidden()
    await expect.poll(() => request.aborted).toBe(true)
    summary.release()
    await expect.poll(() => session.standing()).toEqual({ state: 'pending' })
  })

  await test.step('Cancel after a failure changes nothing', async () => {
    await failOnce()
    await app.button('cancel').click()
    await expect(app.problem('summary-failed')).toBeHidden()
    await expectNotRun(session)
    expect(await session.standing()).toEqual({ state: 'pending' })
  })

  await failOnce()
  await app.button('retryCompaction').click()
  const first = await expectRanOnce(session)
  expect(first.model).toBe(PRO.model)
  expect(first.text).toContain(SUMMARY)
  const summaries = model.received({ kind: 'summary' })
  expect(summaries.map(request => request.model)).toEqual([PLANNER, PLANNER, PLANNER, PLANNER])
  expect(summaries.at(-1)!.text).toContain('finding-0 00200')
})

test('after a reload the dialog shows the summary still running, then its failure, and goes on with the chosen model', async ({
  app,
  model,
  session,
}) => {
  await session.plan()
  model.queue({ kind: 'summary' }, FAILURE)
  const summary = model.hold({ kind: 'summary' })
  await app.openDialog(session)
  await app.chooseModel('DeepSeek-V4-Pro')
  await app.button('compact').click()
  await summary.reached
  await app.page.reload()
  await app.button('options', app.card).click()
  await expect(app.dialog.getByRole('status').filter({ hasText: /Compacting|Summarizing/ })).toBeVisible()
  summary.release()
  await expect(app.problem('summary-failed')).toBeVisible()
  await expect(app.dialog).toContainText('Runs on DeepSeek-V4-Pro')
  await expectNotRun(session)
  await app.button('executeAnyway').click()
  expect(await expectRanOnce(session)).toMatchObject({
    model: PRO.model,
    text: expect.stringContaining('finding 00001'),
  })
  expect(model.received({ kind: 'summary' })).toHaveLength(1)
})

test('/great-plan-compact is in the command menu, and the dialog then says that nothing is left to compact', async ({
  app,
  model,
  session,
}) => {
  await session.plan()
  await session.dismiss()
  await app.open(session)
  await app.composer.pressSequentially('/great-plan-c')
  await app.page.getByRole('option', { name: /great-plan-compact/ }).click()
  await model.first({ kind: 'summary' })
  await expect.poll(() => session.events('compaction/end')).toHaveLength(1)
  await expectNotRun(session)

  await app.button('options', app.header).click()
  await app.button('compact').click()
  await expect(app.problem('nothing-to-compact')).toBeVisible()
  await expect(app.button('executeAnyway')).toBeVisible()
  await expectNotRun(session)
})
