/** The three routes, through the page alone. With DSH_BIN it checks another DSH. */
import { PLANNER, PRO } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { approvalIn, expectRanFresh, expectRanOnce, occurrences } from '../dsh/outcome.ts'
import { APPROVAL, DONE, PLAN, PLAN_TITLE, startsExecution, SUMMARY } from '../dsh/script.ts'

// With nothing but Great Plan installed, as users have it.
test.use({ dshOptions: { instruments: false } })

let savedDefault: object
test.beforeEach(async ({ app, dsh, session }) => {
  savedDefault = await dsh.savedDefaultModel()
  await app.open(session)
  await app.type('/plan add a marker')
  await app.button('options', app.card).click()
  await app.chooseModel('DeepSeek-V4-Pro', app.language === 'zh' ? '最高' : 'Max')
})

test.afterEach(async ({ app, dsh }) => {
  await expect(app.dialog).toBeHidden()
  await expect(app.page.getByText(DONE)).toBeVisible()
  await expect(app.page.getByRole('button', { name: /DeepSeek-V4-Pro/ })).toContainText('Max')
  expect(await dsh.savedDefaultModel()).toEqual(savedDefault)
  const executions = dsh.model.requests.filter(startsExecution)
  expect(executions).toMatchObject([{ model: PRO.model, effort: 'max', planMode: false }])
  expect(executions[0]!.text).toContain(PLAN)
})

test('Execute plan approves in place, on the chosen model', async ({ app, session }) => {
  await app.button('execute').click()
  const first = await expectRanOnce(session)
  expect(first.text).not.toContain(SUMMARY)
  expect(first.text).toContain('finding 00001')
  expect(first.messages.findLast(({ role }) => role === 'tool')!.text).toBe(APPROVAL)
})

test.describe('in Chinese', () => {
  test.use({ language: 'zh' })

  test('Compact and execute summarizes all but the plan, on the planning model', async ({ app, model, session }) => {
    await app.button('compact').click()
    const first = await expectRanOnce(session)
    expect(first.text).toContain(SUMMARY)
    expect(first.text).not.toContain('finding 00001')
    expect(occurrences(first.text, PLAN)).toBe(1)

    const summaries = model.received({ kind: 'summary' })
    expect(summaries.map(request => request.model)).toEqual([PLANNER])
    expect(summaries[0]!.text).toContain('finding 00001')
    expect(summaries[0]!.text).not.toContain(PLAN_TITLE)
  })

  test('Start fresh and execute sends exactly the preview to a new session', async ({ app, session }) => {
    const planningRequests = session.requests().length
    await app.openPreview()
    const shown = await app.confirmPreview()
    const { target, first } = await expectRanFresh(session)
    expect(first.text).not.toContain(SUMMARY)
    expect(approvalIn(first).text).toBe(shown)
    expect(shown.endsWith(`${PLAN}\n\n${APPROVAL}`)).toBe(true)
    expect(shown).toMatch(/\p{Script=Han}/u)
    expect(first.text).not.toContain('finding 00001')

    await expect.poll(() => app.currentSessionId()).toBe(target.id)
    await expect(app.header).toContainText(PLAN_TITLE)
    expect(session.requests()).toHaveLength(planningRequests)
    expect(session.events('plan/mode').at(-1)!.data.active).toBe(true)
  })
})
