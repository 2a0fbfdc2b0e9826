import { PLANNER, PRO } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { expectNotRun, expectRanOnce, expectStillPending } from '../dsh/outcome.ts'
import { longExploration, SUMMARY } from '../dsh/script.ts'

const FAILURE = { error: { status: 400, message: 'The summarizer is down.' } }

test.describe('after a failed summary', () => {
  test.beforeEach(async ({ app, model, session }) => {
    await session.plan({ steps: longExploration() })
    model.queue({ kind: 'summary' }, FAILURE)
    await app.openDialog(session)
    await app.chooseModel('DeepSeek-V4-Pro', 'Max')
    await app.button('compact').click()
    await expect(app.problem('summary-failed')).toBeVisible()
    await expect(app.dialog).toContainText(FAILURE.error.message)
    await expectNotRun(session)
  })

  test('Retry compaction summarizes and executes', async ({ app, model, session }) => {
    await app.button('retryCompaction').click()
    const first = await expectRanOnce(session)
    expect(first.model).toBe(PRO.model)
    expect(first.text).toContain(SUMMARY)
    expect(model.received({ kind: 'summary' }).map(request => request.model)).toEqual([PLANNER, PLANNER])
  })

  test('Execute anyway keeps the whole history', async ({ app, model, session }) => {
    await app.button('executeAnyway').click()
    const first = await expectRanOnce(session)
    expect(first.model).toBe(PRO.model)
    expect(first.text).toContain('finding-0 00200')
    expect(model.received({ kind: 'summary' })).toHaveLength(1)
  })

  test('Instant compacts without the model and executes', async ({ app, model, session }) => {
    await app.dialog.getByRole('button', { name: /Instant/ }).click()
    const first = await expectRanOnce(session)
    expect(first.text).toContain('[compacted')
    expect(first.text).not.toContain('finding-0 00200')
    expect(model.received({ kind: 'summary' })).toHaveLength(1)
  })

  test('Cancel changes nothing', async ({ app, session }) => {
    await app.button('cancel').click()
    await expect(app.problem('summary-failed')).toBeHidden()
    expect((await expectStillPending(session)).model).toBe(PLANNER)
  })
})

test('with nothing to compact, the dialog says so and approves nothing', async ({ app, session }) => {
  await session.plan()
  await session.command('/great-plan-compact')
  await app.openDialog(session)
  await app.button('compact').click()
  await expect(app.problem('nothing-to-compact')).toBeVisible()
  await expect(app.button('executeAnyway')).toBeVisible()
  await expectStillPending(session)
})

test('progress is shown, and closing the dialog cancels the summary', async ({ app, model, session }) => {
  await session.plan()
  const summary = model.hold({ kind: 'summary' })
  await app.openDialog(session)
  await app.button('compact').click()
  const request = await summary.reached
  await expect(app.dialog.getByRole('status').filter({ hasText: /Compacting|Summarizing/ })).toBeVisible()

  await app.page.keyboard.press('Escape')
  await expect(app.dialog).toBeHidden()
  await expect.poll(() => request.aborted).toBe(true)
  summary.release()
  await expect.poll(() => session.standing()).toEqual({ state: 'pending' })
  expect((await expectStillPending(session)).text).toContain('finding 00001')
})

test('closing the tab cancels nothing', async ({ app, model, session }) => {
  await session.plan()
  const summary = model.hold({ kind: 'summary' })
  await app.openDialog(session)
  await app.button('compact').click()
  await summary.reached
  await app.page.close()
  expect(await session.standing()).toEqual({ state: 'working', stage: 'compacting' })
  summary.release()
  expect((await expectRanOnce(session)).text).toContain(SUMMARY)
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
  expect((await expectRanOnce(session)).model).toBe('deepseek-v4-pro')
})

test('/great-plan-compact is in the command menu', async ({ app, model, session }) => {
  await session.plan()
  await session.dismiss()
  await app.open(session)
  await app.composer.pressSequentially('/great-plan-c')
  await app.page.getByRole('option', { name: /great-plan-compact/ }).click()
  await model.first({ kind: 'summary' })
  await expect.poll(() => session.events('compaction/end')).toHaveLength(1)
  await expectNotRun(session)
})
