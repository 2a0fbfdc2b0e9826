import { expect, test } from '../dsh/fixtures.ts'
import { APPROVAL, longExploration, PLAN, submitPlan } from '../dsh/script.ts'
import { refusal, ROUTES } from '../dsh/choices.ts'
import { approvalIn, expectRanFresh, expectRanOnce, occurrences } from '../dsh/outcome.ts'

const NOTE = '跳过第 3 步 🙂\n/plan is not a command here, nor {{model}} a variable.'

for (const reopened of [false, true]) {
  for (const [name, route] of Object.entries(ROUTES)) {
    test(`${name}${reopened ? ', reopened' : ''}: the note arrives once, with the first request`, async ({ dsh, model, session }) => {
      const review = await session.plan({ steps: longExploration() })
      if (reopened) await session.dismiss()
      const { sessionId } = await dsh.api.get('execute', { ...route, review, note: NOTE })
      const first = await expectRanOnce(session, sessionId)
      const requests = model.requests.filter(({ kind }) => kind !== 'title')
      expect(requests.map(({ text }) => occurrences(text, NOTE))).toEqual(requests.map(({ at }) => at < first.at ? 0 : 1))
      expect(occurrences(first.text, PLAN)).toBe(1)
    })
  }
}

test('a note for a review that was sent back never reaches the planner', async ({ dsh, model, session }) => {
  const review = await session.plan()
  model.queue({ sessionId: session.id }, submitPlan('# Another'))
  await session.answer(['Keep planning'])
  await session.review('# Another')
  expect(await dsh.api.ask('execute', { review, route: 'in-place', note: NOTE })).toMatchObject(refusal('plan-changed'))
  await session.approve()
  expect((await expectRanOnce(session)).text).not.toContain(NOTE)
})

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

test('a note typed in the dialog goes with Execute plan, and is not offered for the next plan', async ({ app, session }) => {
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
