import { act, fireEvent, screen, waitFor, within } from '@testing-library/react'
import { expect, onTestFinished, test, vi } from 'vitest'
import { CompactionPage } from '../../web/slots/CompactionPage.tsx'
import { replies, savings, state } from './compaction-fixtures.ts'
import { renderWithHost } from './render.tsx'
import { refuse } from './stage.ts'

const button = name => screen.getByRole('button', { name })
const field = name => screen.getByRole('textbox', { name })
const toggle = name => screen.getByRole('switch', { name })

async function open(changed = {}, language = 'en') {
  const view = renderWithHost(<CompactionPage />, { replies: { ...replies, ...changed }, language })
  await screen.findByRole('list')
  return view
}

test('reorders by keyboard, keeping the focus and announcing the place', async () => {
  const { user, requests } = await open()
  button('Move Bulky outputs down').focus()
  await user.keyboard('{Enter}{Enter}{Enter}')
  expect(button('Move Bulky outputs down')).toHaveFocus()
  expect(screen.getByText('Bulky outputs is now step 4 of 4')).toBeInTheDocument()
  await user.click(button('Save'))
  expect(requests('compaction.save')[0].settings.steps.map(step => step.id)).toEqual([
    'trim',
    'duplicates',
    'fold',
    'bulky',
  ])
})

test('saves options and automatic settings, then shows them as the host read them', async () => {
  const { user, requests } = await open()
  await user.click(button('Options for Bulky outputs'))
  await user.type(field('Protected tools'), '，grep ')
  await user.type(field('Threshold (%)'), '７０')
  await user.selectOptions(screen.getByRole('combobox', { name: 'Summary model' }), 'Flash · DeepSeek')
  await user.click(button('Save'))
  await screen.findByText(/^Saved/)
  expect(field('Protected tools')).toHaveValue('skill, todo_write, grep')
  expect(field('Threshold (%)')).toHaveValue('70')
  expect(requests('compaction.save')[0].settings.automatic.summaryModel).toEqual({
    provider: 'deepseek',
    model: 'flash',
  })

  await user.click(button('Reset to defaults'))
  expect(button('Cancel')).toHaveFocus()
  await user.keyboard('{Enter}')
  expect(button('Reset to defaults')).toHaveFocus()
  expect(requests('compaction.reset')).toEqual([])
  await user.click(button('Reset to defaults'))
  await user.click(button('Reset'))
  await waitFor(() => expect(field('Threshold (%)')).toHaveValue(''))
})

test('opens, marks and focuses a field that the host refuses', async () => {
  const { user } = await open()
  await user.click(button('Options for Fold old tool calls'))
  await user.type(field('Recent call groups to spare'), 'x')
  await user.click(button('Options for Fold old tool calls'))
  await user.click(button('Save'))
  await screen.findByText('Correct the marked fields.')
  expect(field('Recent call groups to spare')).toHaveFocus()
  expect(field('Recent call groups to spare')).toHaveAccessibleDescription(/^Enter a number/)
  expect(field('Recent call groups to spare')).toHaveValue('6x')
})

test('keeps edits through a failed save and a closed panel, until they are discarded', async () => {
  const { user, requests, rerender } = await open({ 'compaction.save': refuse({ code: 'storage-failed' }) })
  await user.click(toggle('Bulky outputs'))
  await user.click(button('Save'))
  await screen.findByRole('alert')
  rerender(<div />)
  rerender(<CompactionPage />)
  expect(toggle('Bulky outputs')).toBeChecked()
  await user.dblClick(button('Discard changes'))
  expect(toggle('Bulky outputs')).not.toBeChecked()
  expect(requests('compaction.reset')).toEqual([])
})

test('keeps what is edited while a save is under way', async () => {
  const { promise, resolve } = Promise.withResolvers()
  const { user } = await open({ 'compaction.save': request => promise.then(() => replies['compaction.save'](request)) })
  await user.click(toggle('Bulky outputs'))
  await user.click(button('Save'))
  await user.click(toggle('Fold old tool calls'))
  resolve()
  await user.click(toggle('Compact automatically'))
  expect(toggle('Fold old tool calls')).toBeChecked()
  expect(screen.getByText('Unsaved changes')).toBeInTheDocument()
})

test('previews unsaved steps on an older session, as plain text, and says when that is out of date', async () => {
  const { user, requests } = await open()
  await user.click(toggle('Bulky outputs'))
  await user.click(await screen.findByRole('button', { name: 'List older sessions' }))
  await user.selectOptions(
    screen.getByRole('combobox', { name: 'Session' }),
    await screen.findByRole('option', { name: 'Queue migration' }),
  )
  await user.click(button('Preview'))
  await screen.findByText('134,000 → 84,000 tokens (37% saved)')
  expect(requests('compaction.savings')).toMatchObject([
    { sessionId: 'old', settings: { steps: [{}, { id: 'bulky', enabled: true }, {}, {}] } },
  ])
  expect(requests('compaction.save')).toEqual([])
  expect(screen.getByRole('meter', { name: 'Tokens saved by Bulky outputs' })).toHaveAttribute('value', '36000')

  await user.click(within(screen.getByRole('region', { name: 'Preview' })).getByText('Bulky outputs'))
  expect(requests('compaction.change')).toEqual([])
  await user.click(screen.getByText('r20 · bash'))
  await waitFor(() => expect(field('Before').value).toMatch(/^<b>r20<\/b>, page 1/))
  await user.click(button('Next page'))
  await waitFor(() => expect(field('Before').value).toMatch(/page 2/))
  expect(button('Next page')).toHaveFocus()
  expect(field('After').value).toMatch(/^\[compacted/)

  await user.click(button('Save'))
  await screen.findByText(/^Saved/)
  expect(screen.queryByText(/Preview again/)).toBeNull()
  await user.click(toggle('Fold old tool calls'))
  expect(screen.getByText(/Preview again/)).toBeInTheDocument()
})

test('words a method in Chinese, or in English if it has none', async () => {
  const methods = state().methods.map(method =>
    method.id === 'fold' ? { ...method, name: { en: 'Only English' } } : method,
  )
  await open({ 'compaction.settings': () => state({ methods }) }, 'zh')
  expect(toggle('大块输出')).toBeInTheDocument()
  expect(toggle('Only English')).toBeInTheDocument()
})

test('keeps an edit for an hour, and calls it saved once it is', async () => {
  const { user, rerender } = await open()
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  fireEvent.click(toggle('Bulky outputs'))
  await act(() => vi.advanceTimersByTimeAsync(3_600_000))
  vi.useRealTimers()
  rerender(<div />)
  rerender(<CompactionPage />)
  expect(await screen.findByRole('switch', { name: 'Bulky outputs' })).toBeChecked()
  await user.click(button('Save'))
  await screen.findByText(/^Saved/)
})

test('has no unsaved changes after a save that outlasted the panel, or after an edit that was undone', async () => {
  const { promise, resolve } = Promise.withResolvers()
  const { user, rerender } = await open({
    'compaction.save': request => promise.then(() => replies['compaction.save'](request)),
  })
  await user.type(field('Threshold (%)'), '7{Backspace}')
  expect(screen.queryByText('Unsaved changes')).toBeNull()
  await user.click(toggle('Bulky outputs'))
  await user.click(button('Save'))
  rerender(<div />)
  rerender(<CompactionPage />)
  expect(screen.getByText('Unsaved changes')).toBeInTheDocument()
  resolve()
  await waitFor(() => expect(screen.queryByText('Unsaved changes')).toBeNull())
})

test.each([
  ['', /^Flash: starts at 67.8% \(678,464 tokens\), since/],
  ['90', /^Flash: starts at 67.8%/],
  [' ５０', /^Flash: starts at 50% \(500,000 tokens\)\.$/],
])('shows what a threshold of %j comes to', async (typed, line) => {
  await open()
  fireEvent.change(field('Threshold (%)'), { target: { value: typed } })
  await screen.findByText(line)
})

test('lists a long preview a part at a time', async () => {
  const items = Array.from({ length: 70 }, (_, index) => ({ id: `r${index}`, tools: ['read'], saved: 10 }))
  const { user } = await open({
    'compaction.savings': request => ({
      valid: true,
      value: { ...savings, steps: [{ ...savings.steps[0], count: 70, items: items.slice(0, request.items) }] },
    }),
  })
  await waitFor(() => expect(button('Preview')).toBeEnabled())
  await user.click(button('Preview'))
  await user.click(await screen.findByText('14,000 tokens'))
  await user.click(screen.getByText('Show more (20 left)'))
  await screen.findByText('r69 · read')
})

test('marks a field that a preview refuses, until it is edited', async () => {
  const { user } = await open({
    'compaction.savings': () => ({ valid: false, problems: [{ field: 'namedReadTokens', rule: 'number' }] }),
  })
  await user.type(field(/^Budget/), 'x')
  await user.click(button('Preview'))
  await waitFor(() => expect(field(/^Budget/)).toHaveFocus())
  await user.keyboard('{Backspace}')
  expect(field(/^Budget/)).toBeValid()
})

test('offers no way to overwrite settings that it cannot read, and says why', async () => {
  await open({ 'compaction.settings': () => state({ unreadable: true }) })
  expect(screen.getByText(/later Great Plan.*left as they are/)).toBeInTheDocument()
  expect(screen.queryByRole('button', { name: /^(Save|Reset)/ })).toBeNull()
})
