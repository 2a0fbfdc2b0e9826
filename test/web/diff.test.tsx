// Review changes: what it loads and draws, and how the keyboard gets about in it.
import { act, screen, waitFor, within } from '@testing-library/react'
import { afterEach, expect, test, vi } from 'vitest'
import { lineOf, placeOf } from '../../web/plan/comment-lines.ts'
import { linesOf, piecesOf } from '../../web/plan/diff-lines.ts'
import { editedRanges } from '../../web/plan/edited-words.ts'
import { ChangesDialog } from '../../web/slots/ChangesDialog.tsx'
import * as changed from './change-fixtures.ts'
import { renderWithHost } from './render.tsx'
import * as runs from './run-fixtures.ts'

const button = (name, scope = screen) => scope.findByRole('button', { name })
const section = async name => within(await screen.findByRole('region', { name }))
const shownFiles = () => [...document.querySelectorAll('section[aria-label]')].map(({ ariaLabel }) => ariaLabel)
const withFiles = (files, more = {}) => ({
  'run.files': () => ({ ...changed.files, asPlanned: [], unplanned: files, ...more }),
})

function open(replies = {}, { run = runs.undoable, opened = {} } = {}) {
  const dialog = (
    <ChangesDialog sessionId="source" run={run} opened={opened} onOpenSession={() => {}} onClose={() => {}} />
  )
  return renderWithHost(dialog, { replies: { ...runs.replies([run]), ...replies } })
}

/** Nothing is in view, until the returned function says so of an element. */
function withNothingInView() {
  const callbacks = new Map()
  vi.stubGlobal(
    'IntersectionObserver',
    class {
      constructor(callback) {
        this.observe = target => callbacks.set(target, callback)
      }
      disconnect() {}
    },
  )
  return (target, isIntersecting) =>
    act(() => callbacks.get(target)([{ isIntersecting, boundingClientRect: { height: 123 } }]))
}

afterEach(() => vi.unstubAllGlobals())

test('lines have the numbers of both sides, and the lines between hunks are counted', () => {
  const hunks = [
    { line: 5, oldLine: 5, lines: [' a', '-b', '+B\r', '+C', ' d'] },
    { line: 21, oldLine: 20, lines: [' x', '-y'] },
  ].map(linesOf)
  expect(hunks[0].map(({ text, oldNumber, newNumber }) => `${oldNumber} ${newNumber} ${text}`)).toEqual([
    '5 5 a',
    '6 6 b',
    '7 6 B',
    '7 7 C',
    '7 8 d',
  ])
  expect(piecesOf(hunks).map(({ skipped }) => skipped)).toEqual([4, 12])
})

test.each([
  ['where it was', [' a', '+}', ' b'], 10, 11],
  ['that has moved with its neighbours', ['+}', '+x', ' a', '-gone', ' }', ' b'], 20, 23],
  ['nowhere if only its text is alike', [' x', '+}', ' y'], 20, undefined],
  ['nowhere if it has been rewritten', [' a', '+};', ' b'], 10, undefined],
  ['nowhere on the other side', [' a', '-}', ' b'], 10, undefined],
])('a comment finds its line %s', (_name, lines, line, expected) => {
  const before = [linesOf({ line: 10, oldLine: 10, lines: [' a', '+}', ' b'] })]
  expect(lineOf([linesOf({ line, oldLine: line, lines })], placeOf(before, before[0][1]))?.newNumber).toBe(expected)
})

test.each([
  [
    ['-const total = sum(a)', '+const total = sum(all, 1)'],
    ['a', 'all, 1'],
  ],
  [
    ['-最多重试三次 🙂', '+最多重试五次 🙂'],
    ['三', '五'],
  ],
  [
    ['-call(a, a)', '+call(a, a, a)'],
    ['', ', a'],
  ],
  [['-    return early', '+    throw new Error()'], []],
  [['-one = 1', '+one = 2', '+two = 2'], []],
])('in %j the words %j stand out', (lines, words) => {
  const ranges = editedRanges(linesOf({ line: 1, oldLine: 1, lines }))
  expect([...ranges].map(([{ text }, range]) => text.slice(...range))).toEqual(words)
})

test('a very long line is quoted with an ellipsis, never inside a character, and found again', () => {
  const hunks = [linesOf({ line: 1, oldLine: 1, lines: [`+a${'🙂'.repeat(900)}`] })]
  const place = placeOf(hunks, hunks[0][0])
  expect(place.quote.own).toBe(`+a${'🙂'.repeat(499)}…`)
  expect(lineOf(hunks, place)).toBe(hunks[0][0])
})

test('changed tests come first, and what others changed stands apart with no diff', async () => {
  const tests = [{ path: 'test/upload.test.ts', kind: 'skipped', holds: false }]
  const run = { ...runs.undoable, phases: runs.undoable.phases.with(0, { ...runs.undoable.phases[0], tests }) }
  const files = [changed.edited, { ...changed.edited, path: tests[0].path }, changed.added]
  const { requests } = open(withFiles(files, { byOthers: changed.asides.byOthers }), { run })
  await (await section(tests[0].path)).findByText('Test skipped')
  expect(shownFiles()).toEqual(['test/upload.test.ts', 'src/backoff.ts', 'src/upload.ts'])
  expect(screen.getByRole('list', { name: 'Changed by others' })).toHaveTextContent('notes/ideas.md')
  expect(requests('run.diff').map(({ path }) => path)).not.toContain('notes/ideas.md')
})

test('a file without lines says what it is, and a large one waits to be asked for', async () => {
  const large = { ...changed.added, added: 3000 }
  const files = [changed.image, changed.renamed, large, { path: '.env', added: 1, deleted: 0 }]
  const withheld = { [changed.image.path]: 'binary', [large.path]: 'large' }
  const { user, requests } = open({
    ...withFiles(files),
    'run.diff': ({ path, whole }) =>
      whole ? changed.diff : { ...changed.diff, hunks: [], withheld: withheld[path] ?? null },
  })
  await (await section('logo.png')).findByText(/is binary/)
  expect(screen.getByRole('region', { name: 'logo.png' })).toHaveTextContent('Deleted')
  expect(screen.getByRole('region', { name: changed.renamed.path })).toHaveTextContent(/retry.md →.*Renamed.*the same/)
  await (await section('.env')).findByText(/No checkpoint holds this file/)
  await user.click(await button('Load the diff'))
  await (await section(large.path)).findByRole('cell', { name: /retry\(\(\) => send/ })
  expect(requests('run.diff').map(({ path }) => path)).not.toContain('.env')
})

test('one phase can widen to the whole run', async () => {
  const { user, requests } = open({}, { opened: { position: 0, path: changed.edited.path } })
  await section(changed.edited.path)
  expect(shownFiles()).toEqual(['src/backoff.ts', 'src/upload.ts'])
  expect(await button(changed.edited.path)).toHaveAttribute('aria-current', 'true')
  await user.selectOptions(screen.getByRole('combobox', { name: 'Changes made by' }), 'The whole run')
  await section(changed.renamed.path)
  expect(requests('run.diff').map(({ position }) => position)).toEqual([0, 0, undefined, undefined, undefined])
})

test('a test that changed after a failed check opens as that change, which the list of scopes also offers', async () => {
  const { path } = changed.edited
  const phases = [{ ...changed.files.phases[0], afterFailure: [changed.edited] }, ...changed.files.phases.slice(1)]
  const opened = { position: 0, path, afterFailure: true }
  const { user, requests } = open({ 'run.files': () => ({ ...changed.files, phases }) }, { opened })
  await section(path)
  expect(shownFiles()).toEqual([path])
  expect(requests('run.diff')).toMatchObject([opened])
  const scopes = screen.getByRole('combobox', { name: 'Changes made by' })
  expect(scopes).toHaveDisplayValue('Phase 1, after its check failed')
  await user.selectOptions(scopes, 'The whole run')
  await section(changed.renamed.path)
  expect(requests('run.diff').at(-1).afterFailure).toBeUndefined()
  await user.selectOptions(scopes, 'Phase 1, after its check failed')
  expect(await screen.findByText(/^Only what changed in these files after the check failed/)).toBeVisible()
})

test('of 500 files, only those in view are fetched and drawn', async () => {
  const show = withNothingInView()
  const files = Array.from({ length: 500 }, (_, index) => ({ ...changed.edited, path: `src/${1000 + index}.ts` }))
  const { requests } = open(withFiles(files))
  await screen.findByRole('cell', { name: /retry\(\(\) => send/ })
  expect(requests('run.diff')).toHaveLength(1)
  expect(document.querySelectorAll('nav li')).toHaveLength(25)

  const place = screen.getByRole('region', { name: 'src/1000.ts' }).parentElement.parentElement.children[300]
  show(place, true)
  await waitFor(() => expect(requests('run.diff').map(({ path }) => path)).toEqual(['src/1000.ts', 'src/1300.ts']))
  show(place, false)
  expect(shownFiles()).toEqual(['src/1000.ts'])
  expect(place).toHaveStyle({ height: '123px' })
})

test('of a huge diff, only the lines in view are drawn', async () => {
  withNothingInView()
  const lines = Array.from({ length: 20_000 }, (_, index) => `+row ${index}`)
  open({
    ...withFiles([changed.added]),
    'run.diff': () => ({ ...changed.diff, hunks: [{ line: 1, oldLine: 1, lines }] }),
  })
  await screen.findByText('row 0')
  expect(document.querySelectorAll('tr')).toHaveLength(100)
})

test('the list of files is one stop for Tab, and Enter takes the focus to the file', async () => {
  const { user } = open()
  ;(await button(changed.renamed.path)).focus()
  await user.keyboard('{ArrowDown}{ArrowDown}{Enter}')
  expect(document.activeElement).toHaveAccessibleName('Lines of src/upload.ts')
  await (await section(changed.edited.path)).findByRole('table')
  await user.keyboard('{Enter}')
  expect((await section(changed.edited.path)).queryByRole('table')).toBeNull()
  expect(document.querySelectorAll('nav [tabindex="0"]')).toHaveLength(1)
})

test('a file is undone from the phase on show, and is then offered back', async () => {
  const kept = [{ at: 1e12, position: 0, kind: 'file', path: changed.edited.path }]
  const run = { ...runs.undoable, undo: { ...runs.undoable.undo, kept } }
  const replies = { 'run.undoFile': () => ({ restored: 1, deleted: 0, left: [] }) }
  const { user, requests } = open(replies, { run, opened: { position: 0 } })
  await user.click(await button('Undo… the changes to src/upload.ts'))
  await screen.findByText(/whatever later phases did to it goes too/)
  await user.click(await button('Undo'))
  await screen.findByText('The changes to src/upload.ts were undone.')
  expect(requests('run.undoFile')).toEqual([
    { run: runs.ref, position: 0, path: 'src/upload.ts', digest: 'files-1', overwrite: [] },
  ])
  await user.click(await button('Bring back…'))
  await waitFor(() => expect(requests('run.bringBackPreview')).toEqual([{ run: runs.ref, at: 1e12 }]))
})
