import { NATIVE_BUTTONS, PLANNER, PRO } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import {
  approvalIn,
  expectNotRun,
  expectRanFresh,
  expectRanOnce,
  expectStillPending,
  occurrences,
} from '../dsh/outcome.ts'
import { APPROVAL, DONE, PLAN, PLAN_TITLE, SUMMARY } from '../dsh/script.ts'

const CHOSEN = { model: PRO.model, effort: 'max', planMode: false }

// any-host.spec.ts takes the same routes in English.
test.describe('in Chinese', () => {
  test.use({ language: 'zh' })

  let savedDefault: object
  test.beforeEach(async ({ app, dsh, session }) => {
    savedDefault = await dsh.savedDefaultModel()
    await session.plan()
    await app.openDialog(session)
    await app.chooseModel('DeepSeek-V4-Pro', '最高')
  })

  test.afterEach(async ({ app, dsh }) => {
    await expect(app.dialog).toBeHidden()
    await expect(app.page.getByText(DONE)).toBeVisible()
    await expect(app.page.getByRole('button', { name: /DeepSeek-V4-Pro/ })).toContainText('Max')
    expect(await dsh.savedDefaultModel()).toEqual(savedDefault)
  })

  test('Execute plan approves in place, on the chosen model', async ({ app, session }) => {
    await app.button('execute').click()
    const first = await expectRanOnce(session)
    expect(first).toMatchObject(CHOSEN)
    expect(first.text).toContain('finding 00001')
    expect(first.messages.findLast(({ role }) => role === 'tool')!.text).toBe(APPROVAL)
  })

  test('Compact and execute summarizes all but the plan, on the planning model', async ({ app, model, session }) => {
    await app.button('compact').click()
    const first = await expectRanOnce(session)
    expect(first).toMatchObject(CHOSEN)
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
    expect(first).toMatchObject(CHOSEN)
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

test('the card gains one entry, and its own controls work as before', async ({ app, session }) => {
  await session.plan()
  await app.open(session)
  await expect(app.button('options', app.page)).toHaveCount(1)
  expect((await app.card.getByRole('button').allInnerTexts()).toSorted()).toEqual(
    [...NATIVE_BUTTONS, 'Execution options'].toSorted(),
  )
  await app.button('approve', app.card).click()
  await expectRanOnce(session)
})

test('Back to editing ends the review and returns to the composer', async ({ app, session }) => {
  await session.plan()
  await app.openDialog(session)
  await app.button('back').click()
  await expect(app.dialog).toBeHidden()
  await expect(app.card).toBeHidden()
  await expect(app.composer).toBeEditable()
  await session.idle()
  await expectNotRun(session)
  expect(JSON.stringify(session.events('tool/result').at(-1))).toContain('dismissed the plan review')
})

test('the whole plan expands in place, as Markdown', async ({ app, session }) => {
  await session.plan({ plan: `${PLAN}\n${'More detail.\n\n'.repeat(200)}## The end\n\n<img src=x onerror=alert(1)>` })
  await app.openDialog(session)
  await app.dialog.getByRole('button', { name: PLAN_TITLE }).click()
  await expect(app.dialog.getByRole('heading', { name: 'The end' })).toBeVisible()
  await expect(app.dialog.locator('img[src=x]')).toHaveCount(0)
})

test.describe('the model list', () => {
  test("opens on the composer's model, and closing changes nothing", async ({ app, session }) => {
    await session.useModel('acme', 'acme-vision', 'low')
    await session.plan()
    await app.openDialog(session)
    await expect(app.dialog.getByRole('option', { name: 'Acme Vision' })).toBeChecked()
    await expect(app.select('Effort')).toHaveValue('low')

    await app.chooseModel('DeepSeek-V4-Pro', 'Max')
    await app.page.keyboard.press('Escape')
    await expect(app.dialog).toBeHidden()
    expect(await expectStillPending(session)).toMatchObject({ model: 'acme-vision', effort: 'low' })
  })

  test("is grouped and searchable, survives a failing provider, and offers the provider's default effort", async ({
    app,
    session,
  }) => {
    await session.useModel('deepseek-official', PLANNER, 'low')
    await session.plan()
    await app.openDialog(session)
    const list = app.dialog.getByRole('listbox', { name: 'Models' })
    await expect(list.getByRole('group', { name: 'DeepSeek' }).getByRole('option')).toHaveCount(2)
    await expect(app.dialog).toContainText('Offline Cloud')

    const search = app.dialog.getByRole('combobox', { name: 'Search models' })
    await search.fill(' ACME ')
    await expect(list.getByRole('option')).toHaveText([/Acme Vision/, /Acme Small/, /Acme Medium/])
    await search.fill('v4-pro')
    await expect(list.getByRole('option')).toHaveText([/DeepSeek-V4-Pro/])
    await search.fill('没有这个')
    await expect(list.getByRole('option')).toHaveCount(0)

    await app.select('Effort').selectOption({ label: 'Provider default' })
    await app.button('execute').click()
    expect(await expectRanOnce(session)).toMatchObject({ model: PLANNER, effort: 'high' })
  })
})
