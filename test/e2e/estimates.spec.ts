import { ROUTES } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { expectStillPending } from '../dsh/outcome.ts'
import { explore, longExploration } from '../dsh/script.ts'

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

const METERS = {
  'in place': 'Context in place',
  'instant': 'Context after compaction',
  'summary': 'Context after compaction',
  'fresh': 'Context in a fresh session',
}

test('each estimate holds for the request that its route then sends', async ({ app, dsh, model }) => {
  const routes = Object.keys(METERS) as (keyof typeof METERS)[]
  // Sessions with the same history, since each can take only one route.
  const sessions = await Promise.all(routes.map(() => dsh.session()))
  const reviews = await Promise.all(sessions.map(session => session.plan({ steps: [...longExploration(), ...longExploration()] })))
  await app.openDialog(sessions[0]!)
  const estimates = []
  for (const route of routes) {
    if (route === 'instant' || route === 'summary') await app.dialog.getByRole('radio', { name: app.word(route) }).check()
    const bar = app.dialog.getByRole('meter', { name: METERS[route] })
    await expect(bar).toHaveAttribute('aria-valuetext', route === 'summary' ? /^At most about/ : /^About/)
    estimates.push(Number(await bar.getAttribute('aria-valuenow')))
  }

  for (const [index, route] of routes.entries()) {
    const executor = model.hold({ planMode: false })
    const { sessionId } = await dsh.api.get('execute', { ...ROUTES[route], review: reviews[index] })
    await executor.reached
    const [estimate, reading] = [estimates[index]!, await dsh.probe('tokens', { sessionId })]
    executor.release()
    await sessions[index]!.sibling(sessionId).idle()
    if (route === 'summary') expect.soft(estimate).toBeGreaterThanOrEqual(reading)
    else expect.soft(Math.abs(estimate / reading - 1), `${route}: ${estimate} against ${reading}`).toBeLessThanOrEqual(0.1)
  }
})
