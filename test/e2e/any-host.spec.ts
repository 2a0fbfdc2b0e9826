/** The three routes, through the page alone. With DSH_BIN it checks another DSH. */
import { PRO } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { approvalIn } from '../dsh/outcome.ts'
import { DONE, MARKER, PLAN, startsExecution, SUMMARY } from '../dsh/script.ts'

// With nothing but Great Plan installed, as users have it.
test.use({ dshOptions: { instruments: false } })

for (const route of ['execute', 'compact', 'fresh'] as const) {
  test(`from typing /plan to one execution on the chosen model (${route})`, async ({ app, dsh, session }) => {
    await app.open(session)
    await app.type('/plan add a marker')
    await app.button('options', app.card).click()
    await app.chooseModel('DeepSeek-V4-Pro', 'Max')
    await app.button(route).click()
    const shown = route === 'fresh' ? await app.confirmPreview() : ''
    await expect(app.page.getByText(DONE)).toBeVisible()

    const executions = dsh.model.requests.filter(startsExecution)
    expect(executions).toMatchObject([{ model: PRO.model, effort: 'max', planMode: false }])
    const first = executions[0]!
    expect(first.text).toContain(PLAN)
    expect(first.text.includes(SUMMARY)).toBe(route === 'compact')
    expect(first.sessionId === session.id).toBe(route !== 'fresh')
    expect(approvalIn(first).text).toContain(shown)
    expect(session.marker()).toBe(MARKER)
  })
}
