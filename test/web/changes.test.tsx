import { screen, waitFor, within } from '@testing-library/react'
import { expect, test } from 'vitest'
import { FileList } from '../../web/components/changes/FileList.tsx'
import { GAP_REASONS } from '../../host/contract/gaps.ts'
import { LIMITS } from '../../host/contract/limits.ts'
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
async function openRows(user) {
  for (const name of await screen.findAllByRole('button', { name: /^\d\/3/, expanded: false })) await user.click(name)
}
const beside = (...others) => ({ status: () => ({ ...fixtures.status(), beside: others }) })

test('a phase says that no files changed only if that was seen', async () => {
  const phases = [changed.changes(), { ...changed.outsideGit, files: [] }, null]
  const { user } = showTab({ 'run.files': () => ({ ...changed.files, phases }) }, runs.finished)
  await openRows(user)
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

test('the limit on a file is given in the megabytes that it is set in', async () => {
  const gap = { reason: 'file-too-large', detail: 'big.bin', limit: LIMITS.checkpointFileBytes }
  showTab({ 'run.files': () => ({ ...changed.files, gap }) })
  expect(await screen.findByText(/no undo/)).toHaveTextContent('at most 250 MB, which leaves out big.bin')
})

test('an undo says whose history does not come back, beforehand and afterwards', async () => {
  const repositories = { staying: ['moved/'], withoutHistory: ['库/'] }
  const { user, unmount } = showTab({ 'run.undoPreview': () => ({ ...changed.undoPreview, repositories }) })
  await user.click(await button(/^Undo phase 1/))
  expect(await (await dialog()).findByText(/repository 库\/.*not its history/)).toBeVisible()
  expect(screen.getByText(/leaves the \.git of moved\/ in place/)).toBeVisible()
  unmount()
  const { undo } = runs.undone
  showTab({}, { ...runs.undone, undo: { ...undo, reinstate: { ...undo.reinstate, repositories } } })
  expect(await screen.findByText(/repository 库\/.*not its history/)).toBeVisible()
})

test('the tab names the files that an undo left alone', async () => {
  showTab({ 'run.files': () => ({ ...changed.files, leftAlone: ['NOTES.md'] }) }, runs.undone)
  expect(await screen.findByRole('list', { name: /^Left alone by an undo/ })).toHaveTextContent('NOTES.md')
})

test('a row and the result say who else changed what, and what git did', async () => {
  const shared = { ...changed.image, author: 'both' }
  const phases = [
    { ...changed.changes(changed.added, changed.edited, changed.renamed, shared), ...changed.asides },
    { ...changed.changes(), vanished: ['.env'] },
    { ...changed.changes(), byOthers: changed.asides.byOthers },
  ]
  const { user } = showTab({ 'run.files': () => ({ ...changed.files, ...changed.asides, phases }) }, runs.finished)
  // A loss opens its row unasked.
  await waitFor(() => expect(document.querySelectorAll('li[data-state]')[1]).toHaveTextContent('.env'))
  await openRows(user)
  const first = await screen.findByRole('list', { name: 'Files changed in phase 1' })
  expect(first.firstChild).toHaveTextContent('logo.png Also changed by others')
  const rows = document.querySelectorAll('li[data-state]')
  for (const place of [rows[0], screen.getByRole('region', { name: 'Result' })]) {
    const listed = name => within(place).getByRole('list', { name })
    expect(listed('Changed by others')).toHaveTextContent('notes/ideas.md')
    expect(within(listed('Changed by others')).queryByRole('button')).toBeNull()
    expect(listed('Changed by turns after the run')).toHaveTextContent('owls.md')
    expect(listed('Committed by the executor')).toHaveTextContent('3f2a9c1 Retry uploads')
    expect(place).toHaveTextContent(/running in the background.*from the branch “main” to a detached HEAD/)
  }
  expect(within(rows[1]).getByText('.env')).toBeVisible()
  expect(rows[2]).toHaveTextContent('The executor changed no files')
  expect(screen.queryByText('No files changed')).toBeNull()
})

const box = name => screen.findByLabelText(name)
const tickedPaths = () => [...document.querySelectorAll('li input:checked')].map(({ value }) => value)
const outcome = { restored: 1, deleted: 0, left: [] }

test('only files without a conflict are ticked at first, and any file or group can be changed', async () => {
  const { user, requests } = showTab({ 'run.undoPreview': () => changed.everyConflict, 'run.undo': () => outcome })
  await user.click(await button('Undo phase 1…'))
  expect(await box('Restore anyway: docs')).toBeDisabled()
  expect(tickedPaths()).toEqual(['src/backoff.ts', 'src/upload.ts'])
  expect(screen.getByRole('dialog')).toHaveTextContent(
    /commits stay.*next git commit.*Another session was changing.*staying as they are.*notes\/ideas.*can be brought back/,
  )
  await user.click(await box('Delete: src/backoff.ts'))
  await user.click(await box('Delete anyway: owls.md'))
  await user.click(await box('All of “Also changed by others, so left alone unless ticked”'))
  await user.click(await button('Undo'))
  expect(requests('run.undo')).toMatchObject([{ overwrite: ['package.json', 'owls.md'], keep: ['src/backoff.ts'] }])
})

test('a long list is whole, is one stop for Tab, and a search narrows what its checkbox ticks', async () => {
  const files = changed.manyFiles(40, 'unsure')
  const { user } = showTab({ 'run.undoPreview': () => ({ ...changed.undoPreview, files }) })
  await user.click(await button('Undo phase 1…'))
  await box('Restore anyway: src/part-39.ts')
  await user.type(await box('Find a file'), ' PART-2.')
  await user.keyboard('{Tab} ')
  await user.clear(await box('Find a file'))
  await user.keyboard('{Tab}{Tab}{ArrowDown} {Tab}')
  expect(tickedPaths()).toEqual(['src/part-1.ts', 'src/part-2.ts'])
  expect(document.activeElement).toHaveTextContent('Cancel')
})

test('an untick always outlasts a new list, and a tick only for a file that is as it was shown', async () => {
  const files = [...changed.undoPreview.files, { path: 'NOTES.md', action: 'delete', conflict: 'both' }]
  let now = { digest: 'files-1', stamps: { 'README.md': 'a', 'NOTES.md': 'b' } }
  const { user, requests } = showTab({
    'run.undoPreview': () => ({ ...changed.undoPreview, files, ...now }),
    'run.undo': ({ digest }) => {
      now = { digest: 'files-2', stamps: { 'README.md': 'edited again', 'NOTES.md': 'b' } }
      return digest === now.digest ? outcome : refuse({ code: 'files-changed' })()
    },
  })
  await user.click(await button('Undo phase 1…'))
  for (const name of ['Restore anyway: README.md', 'Delete anyway: NOTES.md', 'Restore: src/upload.ts'])
    await user.click(await box(name))
  await user.click(await button('Undo'))
  await (await dialog()).findByRole('alert')
  await waitFor(() => expect(tickedPaths()).not.toContain('README.md'))
  await user.click(await button('Undo'))
  await waitFor(() => expect(screen.queryByRole('dialog')).toBeNull())
  const same = { run: runs.ref, position: 0, keep: ['src/upload.ts'] }
  expect(requests('run.undo')).toEqual([
    { ...same, digest: 'files-1', overwrite: ['README.md', 'NOTES.md'] },
    { ...same, digest: 'files-2', overwrite: ['NOTES.md'] },
  ])
})

test('a redo that undoes first is refused on another branch, which it names', async () => {
  const obstacle = { code: 'other-branch', detail: 'feature/重试' }
  const { user } = showTab({ 'run.undoPreview': () => ({ ...changed.undoPreview, obstacle }) })
  await user.click(await button('Redo phase 1…'))
  await user.click(await box(/Undo phase 1/))
  expect(await (await dialog()).findByRole('alert')).toHaveTextContent(/on the branch “feature\/重试”.*another\.$/)
  expect(await button('Redo phase')).toBeDisabled()
})

test('files are brought back from the undo that was chosen, and only those that are ticked', async () => {
  const { user, requests } = showTab({ 'run.bringBack': () => outcome }, runs.withKept)
  await user.click(await screen.findByText('Bring back files that an undo removed'))
  await user.click(await button(/Before the undo from phase 1 on/))
  await (await dialog()).findByText(/overwrites the newer file/)
  expect(await button('Bring back')).toBeDisabled()
  await user.click(await box('Bring back: src/backoff.ts'))
  await user.click(await button('Bring back'))
  await screen.findByText('1 file was brought back.')
  expect(requests('run.bringBack')).toEqual([{ run: runs.ref, at: 1e12, digest: 'files-1', paths: ['src/backoff.ts'] }])
})

test("words after the run's end stand apart, and go only by their own tick", async () => {
  const said = [
    { id: 'cents', phase: '1', text: 'Round to cents.', images: 0, ticked: true },
    { id: 'owls', phase: '1', text: 'Write on owls.', images: 0, later: true, ticked: false },
  ]
  const { user, requests } = showTab({ 'run.preview': () => ({ ...runs.startPreview(), said }) })
  await user.click(await button('Redo phase 1…'))
  await user.click(await box('Round to cents.'))
  const apart = screen.getByRole('group', { name: 'What you said after the run had ended' })
  const owls = within(apart).getByRole('checkbox')
  expect(owls).not.toBeChecked()
  await waitFor(() => expect(requests('run.preview').at(-1).unticked).toEqual(['cents', 'owls']))
  await user.click(owls)
  await waitFor(() =>
    expect(requests('run.preview').at(-1)).toMatchObject({ unticked: ['cents'], tickedLater: ['owls'] }),
  )
})

test('Undo warns of a run that worked beside this one, and is refused while an executor is at work', async () => {
  const { user } = showTab({
    'run.files': () => ({ ...changed.files, others: [changed.other] }),
    'run.undoPreview': () => ({ ...changed.undoPreview, obstacle: { code: 'executor-at-work' } }),
  })
  await screen.findByText(/“Rename the settings”.*is listed under “Changed by others”/)
  await user.click(await button('Undo phase 1…'))
  await (await dialog()).findByText(/“Rename the settings”.*its work stays/)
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

test('a list holds back no file that somebody else may have changed', () => {
  const files = [...'abcdefg'].map((path, index) => ({ path, author: index > 1 ? 'both' : undefined }))
  renderWithHost(<FileList title="Files" files={files} />)
  expect(screen.getAllByRole('listitem').map(item => item.textContent)).toEqual([...'cdefg'])
})
