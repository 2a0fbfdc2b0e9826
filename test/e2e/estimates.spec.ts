import { expect, test } from '../dsh/fixtures.ts'
import { explore, longExploration } from '../dsh/script.ts'
import { expectStillPending } from '../dsh/outcome.ts'

const CASES = [
  { name: 'in place', button: 'execute', meter: 'Context in place' },
  { name: 'Instant', button: 'compact', meter: 'Context after compaction', mode: 'Instant' },
  { name: 'Summary', button: 'compact', meter: 'Context after compaction', mode: 'Summary' },
  { name: 'fresh', button: 'fresh', meter: 'Context in a fresh session' },
] as const

for (const { name, button, meter, ...rest } of CASES) {
  test(`${name}: the estimate holds for the request that is then sent`, async ({ app, dsh, model, session }) => {
    await session.plan({ steps: [...longExploration(), ...longExploration()] })
    await app.openDialog(session)
    if ('mode' in rest) await app.dialog.getByRole('radio', { name: rest.mode }).check()
    const bar = app.dialog.getByRole('meter', { name: meter })
    await expect(bar).toHaveAttribute('aria-valuetext', name === 'Summary' ? /^At most about/ : /^About/)
    const estimate = Number(await bar.getAttribute('aria-valuenow'))

    const executor = model.hold({ planMode: false })
    await app.button(button).click()
    if (button === 'fresh') await app.confirmPreview()
    const { sessionId } = await executor.reached
    const reading = await dsh.probe('tokens', { sessionId })
    executor.release()
    if (name === 'Summary') expect(estimate).toBeGreaterThanOrEqual(reading)
    else expect(Math.abs(estimate / reading - 1), `${estimate} against ${reading}`).toBeLessThanOrEqual(0.1)
  })
}

test('one route is recommended, and a history that does not fit the chosen model is flagged', async ({ app, session }) => {
  await session.plan({ steps: Array.from({ length: 10 }, () => explore(7000)) })
  await app.openDialog(session)
  const recommended = app.dialog.locator('[data-route][data-recommended=true]')
  await expect(recommended).toHaveAttribute('data-route', 'in-place')
  await expect(app.dialog).toContainText('Why “In place”: nothing is lost')
  await expect(app.dialog).not.toContainText('does not fit')

  await app.chooseModel('Acme Small')
  await expect(app.dialog).toContainText('The history does not fit Acme Small')
  await expect(recommended).not.toHaveAttribute('data-route', 'in-place')
  await expect(app.dialog.getByRole('meter', { name: 'Context in a fresh session' })).toHaveAttribute('aria-valuemax', '16000')
  await expectStillPending(session)
})
