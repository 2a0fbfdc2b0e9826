import { screen, waitFor, within } from '@testing-library/react'
import { expect, test } from 'vitest'
import { GAP_REASONS } from '../../host/contract/gaps.ts'
import { piecesOf } from '../../web/dsh/pieces.ts'
import { firstRepeated } from '../../web/plan/again.ts'
import { CardEntry } from '../../web/slots/CardEntry.tsx'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import { PlanTab } from '../../web/slots/PlanTab.tsx'
import * as changed from './change-fixtures.ts'
import * as fixtures from './fixtures.ts'
import { renderWithHost } from './render.tsx'
import * as runs from './run-fixtures.ts'
import { refuse } from './stage.ts'

const button = (name, scope = screen) => scope.findByRole('button', { name })
const dialog = async () => within(await screen.findByRole('dialog'))
const showTab = (replies, run = runs.undoable) =>
  renderWithHost(<PlanTab sessionId="source" />, { replies: { ...runs.replies([run]), ...replies } })
const beside = (...others) => ({ status: () => ({ ...fixtures.status(), beside: others }) })

test('a hunk keeps its context only where DSH will find the changed lines again', () => {
  const hunks = [{ line: 5, lines: [' a', '-b', '+B', ' c', '+', ' d'] }]
  expect(piecesOf(hunks, 3)).toEqual([{ line: 5, oldText: 'a\nb\nc\nd\n', newText: 'a\nB\nc\n\nd\n' }])
  expect(piecesOf(hunks, 2)).toEqual([
    { line: 6, oldText: 'b\n', newText: 'B\n' },
    { line: 8, oldText: '', newText: '\n' },
  ])
})

test("a phase's file opens its diff, which can widen to the run, and a large one waits to be asked for", async () => {
  const large = { ...changed.diff, hunks: [], withheld: 'large' }
  const { user, requests } = showTab({
    'run.diff': ({ position, whole }) => (position === 0 || whole ? changed.diff : large),
  })
  await user.click(
    await button('src/upload.ts', within(await screen.findByRole('list', { name: 'Files changed in phase 1' }))),
  )
  await screen.findByText(/retry\(\(\) => send/)
  await user.selectOptions(screen.getByRole('combobox', { name: 'Changes made by' }), 'The whole run')
  await user.click(await button('Load the diff'))
  await screen.findByText(/retry\(\(\) => send/)
  await user.click(await button('Next file'))
  const asked = { run: runs.ref, path: 'src/upload.ts' }
  expect(requests('run.diff')).toEqual([
    { ...asked, position: 0 },
    asked,
    { ...asked, whole: true },
    { ...asked, path: 'src/backoff.ts' },
  ])
})

test('a phase says that no files changed only if that was seen', async () => {
  const phases = [changed.changes(), { ...changed.outsideGit, files: [] }, null]
  showTab({ 'run.files': () => ({ ...changed.files, phases }) }, runs.finished)
  const rowOf = async text => (await screen.findByText(text)).closest('li').textContent
  expect(await rowOf('No files changed')).toContain('1/3')
  expect(await rowOf(/No edits seen/)).toContain('2/3')
})

test.each(GAP_REASONS)('with no checkpoints (%s) the tab says why, and calls nothing unchanged', async reason => {
  const gap = { reason, detail: 'big.bin', limit: 2 ** 20 }
  showTab({ 'run.files': () => ({ ...changed.files, gap, unchanged: [], unseen: ['a.ts'] }) })
  expect((await screen.findByText(/no undo/)).textContent).not.toMatch(/gaps\.|\{\{/)
  expect(screen.queryByText('In the plan, not changed')).toBeNull()
})

test('the tab names the files that an undo left alone', async () => {
  showTab({ 'run.files': () => ({ ...changed.files, leftAlone: ['NOTES.md'] }) }, runs.undone)
  expect(await screen.findByRole('list', { name: /^Left alone by an undo/ })).toHaveTextContent('NOTES.md')
})

test('giving up a changed file holds only for the files as they were shown', async () => {
  let digest = 'files-1'
  const { user, requests } = showTab({
    'run.undoPreview': () => ({ ...changed.undoPreview, digest }),
    'run.undo': request => {
      digest = 'files-2'
      return request.digest === digest ? { restored: 1, deleted: 1, left: [] } : refuse({ code: 'files-changed' })()
    },
  })
  await user.click(await button('Undo phase 1…'))
  const anyway = await screen.findByRole('checkbox', { name: 'Restore anyway: README.md' })
  await user.click(anyway)
  await user.click(await button('Undo'))
  await (await dialog()).findByRole('alert')
  await waitFor(() => expect(anyway.checked).toBe(false))
  await user.click(await button('Undo'))
  await waitFor(() => expect(screen.queryByRole('dialog')).toBeNull())
  expect(requests('run.undo')).toEqual([
    { run: runs.ref, position: 0, digest: 'files-1', overwrite: ['README.md'] },
    { run: runs.ref, position: 0, digest: 'files-2', overwrite: [] },
  ])
})

test('Undo warns of a run that worked beside this one, and is refused while an executor is at work', async () => {
  const { user } = showTab({
    'run.files': () => ({ ...changed.files, others: [changed.other] }),
    'run.undoPreview': () => ({ ...changed.undoPreview, obstacle: { code: 'executor-at-work' } }),
  })
  await screen.findByText(/“Rename the settings”.*may include its own/)
  await user.click(await button('Undo phase 1…'))
  await (await dialog()).findByText(/“Rename the settings”.*Check the files first/)
  expect((await button('Undo')).disabled).toBe(true)
})

test.each([
  ['Redo phase 1…', /Undo phase 1/, 'Redo phase'],
  ['Run again…', /Undo phase 1/, 'Run again'],
])('%s undoes first only if asked', async (opener, choice, confirm) => {
  const { user, requests } = showTab()
  for (const undoes of [false, true]) {
    await user.click(await button(opener))
    if (undoes) await user.click(await screen.findByRole('checkbox', { name: choice }))
    await (await dialog()).findByText(undoes ? 'To be deleted' : /Nothing is undone/)
    await waitFor(async () => expect((await button(confirm)).disabled).toBe(false))
    await user.click(await button(confirm))
    await waitFor(() => expect(screen.queryByRole('dialog')).toBeNull())
  }
  expect(requests('run.start').map(({ undo }) => undo)).toEqual([
    undefined,
    { digest: 'files-1', overwrite: [], position: 0 },
  ])
  expect(requests('run.preview').at(-1).undoFirst).toBe(true)
})

test.each([
  [[1, 3], 0],
  [[2, 3], 1],
  [[3], -1],
])('Run again with the phases %j ticked undoes from position %i', (places, position) => {
  const offer = { found: [10, 20, 30, 40].map(line => ({ line })), before: { sessions: [[10, 20], [30]] } }
  expect(firstRepeated(offer, { phased: true, sittings: [{ places }] })).toBe(position)
})

test('the card and the dialog link to a run that is at work in the directory', async () => {
  const card = renderWithHost(<CardEntry sessionId="source" />, { replies: beside(changed.other) })
  await card.user.click(await button('Another run is at work here'))
  await waitFor(() => expect(card.requests('openSession')).toEqual(['other-executor']))
  card.unmount()

  const { user, requests } = renderWithHost(<ExecutionDialog />, {
    dialog: { sessionId: 'source' },
    replies: beside(changed.other),
  })
  await user.click(await button('Open that run'))
  await waitFor(() => expect(requests('openSession')).toEqual(['other-executor']))
  expect(screen.queryByRole('dialog')).toBeNull()
})

test('a run is not warned of itself', async () => {
  showTab(beside({ ...changed.other, ref: runs.ref, title: 'Itself' }, changed.other))
  expect((await screen.findAllByText(/is at work in this directory/)).map(node => node.textContent)).toEqual([
    expect.stringContaining('Rename the settings'),
  ])
})
