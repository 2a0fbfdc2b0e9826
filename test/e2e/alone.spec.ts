import { expect, test } from '../dsh/fixtures.ts'
import { eachPhase, finishPhase, phasedPlan, phaseSays, phaseScript, runWith } from '../dsh/phases.ts'
import { bash, BROKEN, call, news, streamed } from '../dsh/script.ts'
import { PlanTab } from './plan-tab.ts'

const QUESTION = { id: 'db', question: 'Which database?', options: [{ label: 'SQLite' }, { label: 'Postgres' }] }
const OVER = { text: 'Over.' }
const mark = phase => bash(`echo ${phase} >> marker.txt`)

test('a run is left through a broken stream, a question, its limit and a restart, and is finished from the tab', async ({
  app,
  dsh,
  model,
  session,
}) => {
  model.on({}, phaseScript)
  const ask = call('ask_user_question', { questions: [QUESTION] })
  const costly = { ...mark(2), tokens: { input: 2_000_000 } }
  const slow = call('bash', { command: 'sleep 600', description: 'Build the index' })
  phaseSays(dsh, 1, BROKEN.closedMidway, streamed(ask), mark(1), finishPhase(), OVER)
  phaseSays(dsh, 2, costly, slow, finishPhase(), OVER)
  const review = await session.plan({ plan: phasedPlan(), steps: [] })
  const tab = new PlanTab(app)
  await app.open(session)
  await dsh.api.get('execute', { review, route: 'fresh', phases: eachPhase(), automatic: true, tokenLimit: 1_000_000 })
  await tab.show()

  await expect(tab.callout).toContainText('stream ended before message_stop')
  await tab.button('Continue').click()

  await expect(tab.callout).toContainText('Which database?')
  await tab.callout.getByRole('radio', { name: 'Postgres' }).check()
  await app.page.reload()
  await tab.show()
  await tab.button('Send answer').click()

  await expect(tab.callout).toContainText('its limit is 1,000,000')
  const { phases } = await runWith(session, { state: 'needs-you', position: 1 })
  expect(news(session.sibling(phases[0].sessionId).requests()[2])[0].text).toContain('Postgres')
  expect(session.sibling(phases[1].sessionId).requests()).toHaveLength(1)
  await tab.callout.getByLabel('Token limit').fill('5M')
  await tab.button('Set limit').click()
  await expect(tab.phases.nth(1)).toContainText('bash · Build the index')

  await dsh.restart()
  await app.open(session)
  await tab.show()
  await expect(tab.callout).toHaveCount(1)
  await tab.button('Resume the run').click()
  await runWith(session, { state: 'done' })
  await expect(tab.callout).toContainText('3 phases not checked')
  await expect(tab.body).toContainText(/at least/i)
  expect(session.marker()).toBe('1\n2\n3\n')
})
