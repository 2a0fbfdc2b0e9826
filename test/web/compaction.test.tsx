import { screen, waitFor, within } from '@testing-library/react'
import { expect, test } from 'vitest'
import { CompactionPage } from '../../web/slots/CompactionPage.tsx'
import { replies, state } from './compaction-fixtures.ts'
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
  expect(requests('compaction.save')[0].settings.steps.map(step => step.id)).toEqual(['trim', 'duplicates', 'fold', 'bulky'])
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
  expect(requests('compaction.save')[0].settings.automatic.summaryModel).toEqual({ provider: 'deepseek', model: 'flash' })

  await user.click(button('Reset to defaults'))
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
  await user.selectOptions(screen.getByRole('combobox', { name: 'Session' }), await screen.findByRole('option', { name: 'Queue migration' }))
  await user.click(button('Preview'))
  await screen.findByText('134,000 → 84,000 tokens (37% saved)')
  expect(requests('compaction.preview')).toMatchObject([{ sessionId: 'old', settings: { steps: [{}, { id: 'bulky', enabled: true }, {}, {}] } }])
  expect(requests('compaction.save')).toEqual([])
  expect(screen.getByRole('meter', { name: 'Tokens saved by Bulky outputs' })).toHaveAttribute('value', '36000')

  await user.click(within(screen.getByRole('region', { name: 'Preview' })).getByText('Bulky outputs'))
  await user.click(screen.getByText('r20 · bash'))
  expect(field('Before').value).toMatch(/^<b>r20<\/b>/)
  expect(field('After').value).toMatch(/^\[compacted/)

  await user.click(button('Save'))
  await screen.findByText(/^Saved/)
  expect(screen.queryByText(/Preview again/)).toBeNull()
  await user.click(toggle('Fold old tool calls'))
  expect(screen.getByText(/Preview again/)).toBeInTheDocument()
})

test('words a method in Chinese, or in English if it has none', async () => {
  const methods = state().methods.map(method => method.id === 'fold' ? { ...method, name: { en: 'Only English' } } : method)
  await open({ 'compaction.settings': () => state({ methods }) }, 'zh')
  expect(toggle('大块输出')).toBeInTheDocument()
  expect(toggle('Only English')).toBeInTheDocument()
})
