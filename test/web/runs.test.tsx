import { act, screen, waitFor, within } from '@testing-library/react'
import { userEvent } from '@testing-library/user-event'
import { focusManager } from '@tanstack/react-query'
import { afterEach, expect, test } from 'vitest'
import { RunRow } from '../../web/components/plans/RunRow.tsx'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import { PlanTab } from '../../web/slots/PlanTab.tsx'
import * as edits from './edit-fixtures.ts'
import * as fixtures from './fixtures.ts'
import { renderWithHost } from './render.tsx'
import { listed, news } from './plans-fixtures.ts'
import * as runs from './run-fixtures.ts'
import { refuse } from './stage.ts'

const button = (name, scope = screen) => scope.findByRole('button', { name })
const toggle = name => screen.findByRole('switch', { name })
const showTab = replies =>
  renderWithHost(<PlanTab sessionId="source" />, { replies: { ...runs.replies([runs.run(runs.waiting)]), ...replies } })

afterEach(() => focusManager.setFocused(undefined))

const hearOfChange = shared =>
  shared.news.update(heard => ({ ...heard, latest: news({ at: 2, changes: { source: 2 } }) }))

test('the tab shows the run that the host names as the session’s own', async () => {
  const again = { ...runs.finished, title: 'Later', ref: { ...runs.ref, number: 1 } }
  showTab(runs.replies([again, runs.run(runs.blocked)], { own: runs.ref }))
  expect(await screen.findByRole('heading', { level: 2 })).toHaveTextContent(fixtures.title)
})

test('the runs of two plans with one title can be told apart', async () => {
  const runOf = (planSeq, number) => ({ ...runs.finished, title: 'Same', ref: { ...runs.ref, planSeq, number } })
  showTab(runs.replies([runOf(90, 0), runOf(7, 1), runOf(7, 0)]))
  const options = within(await screen.findByRole('combobox', { name: 'Run to show' })).getAllByRole('option')
  expect(options.map(option => option.textContent)).toEqual([
    'Plan 2 · Run 1 · All phases done · Same',
    'Plan 1 · Run 2 · All phases done · Same',
    'Plan 1 · Run 1 · All phases done · Same',
  ])
})

test('a phase that was done before the run is not called left out', async () => {
  showTab(runs.replies([{ ...runs.finished, skipped: ['Flag', 'Release'], doneBefore: [0] }]))
  expect(await screen.findByText('Already done: Flag')).toBeVisible()
  expect(screen.getByText('Left out: Release')).toBeVisible()
})

test('a row of the Plans page counts the phases as its plan does', async () => {
  const run = listed(1, { number: '4', total: '4', done: 1, count: 2, inPlan: { done: 2, leftOut: 1, count: 4 } })
  renderWithHost(<RunRow run={run} onOpen={() => {}} />)
  expect(await button(/Phase 4 of 4.* 2 of 4 done · 1 left out/)).toBeVisible()
})

test('the switch says why a plan cannot run in phases', async () => {
  const phases = { ...runs.offer, obstacle: { code: 'unsupported-host' } }
  renderWithHost(<ExecutionDialog />, {
    dialog: { sessionId: 'source' },
    replies: { preview: request => fixtures.preview(request, { phases }) },
  })
  await userEvent.click(await button('Start fresh and execute…'))
  expect(await toggle('Run phase by phase')).toBeDisabled()
  expect(await toggle('Run phase by phase')).toHaveAccessibleDescription(/This DSH lacks something/)
})

test('a note for the next phase goes along when the automatic switch starts it', async () => {
  const { requests } = showTab()
  await userEvent.click(await button('Model and note…'))
  await userEvent.type(await screen.findByRole('textbox', { name: 'Note for the executor' }), 'Cards only.')
  await userEvent.keyboard('{Escape}')
  await userEvent.click(await toggle('Continue automatically'))
  await waitFor(() => expect(requests('run.automatic')).toEqual([{ run: runs.ref, on: true }]))
  expect(requests('run.start')).toMatchObject([{ slot: runs.slot(1), note: 'Cards only.' }])
})

test('a model picked for the next phase outlasts its dialog, is named, and is the one that starts', async () => {
  const { requests } = showTab()
  await userEvent.click(await button('Model and note…'))
  await userEvent.click(await screen.findByRole('option', { name: /V4-Pro/ }))
  await userEvent.keyboard('{Escape}')
  await screen.findByText(/^Runs on .*V4-Pro/)
  await userEvent.click(await button('Start next phase'))
  await waitFor(() => expect(requests('run.start')).toMatchObject([{ model: { model: 'deepseek-v4-pro' } }]))
})

test('the rows of an ended run ask for nothing', async () => {
  const stopped = { ...runs.running, state: 'needs-you', reason: 'stopped' }
  showTab(runs.replies([runs.ended(stopped)]))
  const rows = (await screen.findByText('Not finished')).closest('ol')
  expect(rows).toHaveTextContent(/Done.*Not finished.*Not run/)
  expect(rows).not.toHaveTextContent(/Needs you|Waiting|In progress/)
})

test('a refused switch goes back, and says why', async () => {
  showTab({ 'run.automatic': refuse({ code: 'storage-failed' }) })
  await userEvent.click(await toggle('Continue automatically'))
  expect(await screen.findByRole('alert')).toHaveTextContent('could not save')
  await waitFor(async () => expect(await toggle('Continue automatically')).not.toBeChecked())
})

test('a changed plan file is told once, and no more after the answer', async () => {
  let run = edits.waiting
  showTab({
    ...edits.replies,
    'runs': () => runs.page([run]),
    'run.start': () => {
      run = edits.held
      return refuse({ code: 'plan-file-changed' })()
    },
    'run.fileAnswer': () => {
      run = edits.waiting
      return null
    },
  })
  await userEvent.click(await button('Start next phase'))
  const keep = await button(/^Keep the run/)
  expect(screen.queryByText(/file has changed/)).toBeNull()
  await userEvent.click(keep)
  await button('Start next phase')
  expect(screen.queryByText(/file has changed/)).toBeNull()
})

test('a refusal outlasts the move that caused it, and goes with the next', async () => {
  let position = 1
  const { shared } = showTab({
    'runs': () => runs.page([runs.run(runs.waiting, { position })]),
    'run.start': () => {
      position = 2
      return refuse({ code: 'storage-failed' })()
    },
  })
  await userEvent.click(await button('Start next phase'))
  await screen.findByText('Phase 3 of 3 is next')
  await screen.findByText(/could not save/)
  await act(() => shared.queryClient.invalidateQueries())
  expect(screen.getByText(/could not save/)).toBeVisible()
  position = 1
  await act(() => shared.queryClient.invalidateQueries())
  await waitFor(() => expect(screen.queryByText(/could not save/)).toBeNull())
})

test('a dialog that is open while the run moves on does not start the phase after', async () => {
  let position = 1
  const { requests, shared } = showTab({
    runs: () => runs.page([runs.run(runs.waiting, { position })], { cursor: { ...runs.cursor, at: position } }),
  })
  await userEvent.click(await button('Model and note…'))
  position = 2
  act(() => hearOfChange(shared))
  await screen.findByText('Phase 3 of 3 is next')
  await userEvent.click(await button('Start next phase', within(screen.getByRole('dialog'))))
  expect(requests('run.start')).toMatchObject([{ slot: runs.slot(1) }])
})

test('a hidden page reads a change only once it is shown', async () => {
  focusManager.setFocused(false)
  const { requests, shared } = showTab()
  await screen.findByRole('heading', { name: 'Result' })
  await act(async () => hearOfChange(shared))
  expect(requests('runs')).toHaveLength(1)
  act(() => focusManager.setFocused(true))
  await waitFor(() => expect(requests('runs')).toHaveLength(2))
})
