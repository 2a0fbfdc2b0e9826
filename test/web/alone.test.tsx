import { screen, waitFor, within } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { expect, test } from 'vitest'
import { createI18n } from '../../web/i18n.ts'
import { explanationOf } from '../../web/plan/status.ts'
import { PlansPage } from '../../web/slots/PlansPage.tsx'
import { PlanTab } from '../../web/slots/PlanTab.tsx'
import { cutOff } from './plans-fixtures.ts'
import { renderWithHost } from './render.tsx'
import * as runs from './run-fixtures.ts'

const asking = asked => runs.run({ ...runs.silent, reason: 'asking', asked }, {}, { waysOn: ['go-on', 'end'] })
const QUESTION = asking({ kind: 'question', callId: 'call', questions: runs.questions })
const PERMISSION = asking({ kind: 'permission', ...runs.permission })
const RESTARTED = runs.run(runs.waiting, {}, { reason: 'restarted', automatic: 'paused', canResume: true })

async function showTab(run, replies = {}) {
  const view = renderWithHost(<PlanTab sessionId="source" />, { replies: { ...runs.replies([run]), ...replies } })
  await screen.findByRole('heading', { level: 2 })
  return { ...view, callout: within(view.container.querySelector('[data-callout]')) }
}

test('a notification has the question, or the permission and its reason', () => {
  const { t } = createI18n('en')
  expect(explanationOf(t, QUESTION)).toMatch(/^The executor has a question\. Where shall the queue be kept\?/)
  expect(explanationOf(t, PERMISSION)).toBe(`The executor asks for a permission. bash: ${runs.permission.reason}`)
})

test('every question must be answered, and own words replace a single choice', async () => {
  const { callout, requests } = await showTab(QUESTION, { 'run.answer': () => null })
  const send = callout.getByRole('button', { name: 'Send answer' })
  await userEvent.click(callout.getByRole('radio', { name: /SQLite/ }))
  await userEvent.type(callout.getAllByRole('textbox')[0], 'Redis')
  for (const name of ['Linux', 'macOS']) await userEvent.click(callout.getByRole('checkbox', { name }))
  expect(send).toBeDisabled()
  await userEvent.type(callout.getByRole('textbox', { name: 'Your answer' }), '队列')
  await userEvent.click(send)
  expect(requests('run.answer')).toEqual([
    {
      run: runs.ref,
      position: 1,
      callId: 'call',
      answers: [
        { id: 'store', selected: [], custom: 'Redis' },
        { id: 'systems', selected: ['Linux', 'macOS'] },
        { id: 'name', selected: [], custom: '队列' },
      ],
    },
  ])
})

test('an answer that is not yet sent outlasts a reload, and is not put to another question', async () => {
  const first = await showTab(QUESTION)
  await userEvent.click(first.callout.getByRole('radio', { name: /SQLite/ }))
  await userEvent.type(first.callout.getByRole('textbox', { name: 'Your answer' }), '队列')
  first.unmount()
  const reloaded = await showTab(QUESTION)
  expect(reloaded.callout.getByRole('radio', { name: /SQLite/ })).toBeChecked()
  expect(reloaded.callout.getByRole('textbox', { name: 'Your answer' })).toHaveValue('队列')
  reloaded.unmount()
  const { callout } = await showTab(asking({ kind: 'question', callId: 'call', questions: runs.questions.slice(2) }))
  expect(callout.getByRole('textbox', { name: 'Your answer' })).toHaveValue('')
})

test('a permission is shown with its command, and is granted only in the session', async () => {
  const { callout } = await showTab(PERMISSION)
  expect(callout.getByRole('group', { name: 'Tool: bash' })).toHaveTextContent(runs.permission.subject)
  expect(callout.getAllByRole('button').map(button => button.textContent)).toEqual(['Go on in that session'])
})

test('one click resumes a run that waits between two phases, in the tab', async () => {
  const { callout, requests } = await showTab(RESTARTED, { 'run.resume': () => null })
  await userEvent.click(callout.getByRole('button', { name: 'Resume the run' }))
  await waitFor(() => expect(requests('run.resume')).toEqual([{ run: runs.ref }]))
})

test('and on the Plans page', async () => {
  const plans = () => ({ runs: [{ ...cutOff, ref: runs.ref }], storage: null, cursor: runs.cursor })
  const replies = { ...runs.replies([RESTARTED]), plans, 'run.resume': () => null }
  const { requests } = renderWithHost(<PlansPage />, { replies })
  await userEvent.click(await screen.findByRole('button', { name: 'Resume the run' }))
  await waitFor(() => expect(requests('run.resume')).toEqual([{ run: runs.ref }]))
})

test('a limit that the run has passed already cannot be set', async () => {
  const attempts = [{ position: 0, unreported: 0, unseen: null, models: [{ input: 28_789, cached: 0, output: 0 }] }]
  const { callout } = await showTab(
    runs.run(runs.waiting, {}, { reason: 'token-limit', usage: { attempts, limit: 5 } }),
  )
  await userEvent.type(callout.getByLabelText('Token limit'), 'k')
  expect(callout.getByText('The run has used more than that already.')).toBeVisible()
  expect(callout.getByRole('button', { name: 'Set limit' })).toBeDisabled()
})

test('a run that was undone whole offers Run again once, at the top', async () => {
  const { callout } = await showTab(runs.run(runs.waiting, { position: 0, count: 1 }, { reason: 'undone', next: null }))
  expect(screen.getAllByRole('button', { name: 'Run again…' })).toEqual([callout.getByRole('button')])
})
