// No checkpoint holds an ignored file, so an undo must not remove one that was moved into view.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { project } from './project.ts'
import { ran } from './run.ts'

const FILES = {
  '.gitignore': '/api/local.db\n/api/数据/\n/node_modules/\n',
  'api/server.js': 'serve()\n',
  'api/local.db': 'ROWS',
  'api/数据/a b.csv': 'CELLS',
  'node_modules/x/index.js': 'x',
  'config.json': '{}',
}

const allText = directory =>
  readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter(entry => entry.isFile() && !entry.parentPath.includes('.git'))
    .map(entry => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join()

test('ignored files that moved with their folder stay, are named, and go only if ticked', async () => {
  const run = await ran(project(FILES), [['git mv api backend; echo new > new.txt']])
  expect(await run.preview()).toMatchObject({
    vanished: ['api/local.db', 'api/数据/'],
    files: [
      { path: 'api/server.js', action: 'restore', conflict: null },
      { path: 'backend/local.db', action: 'delete', conflict: 'only-copy' },
      { path: 'backend/server.js', action: 'delete', conflict: null },
      { path: 'backend/数据/a b.csv', action: 'delete', conflict: 'only-copy' },
      { path: 'new.txt', action: 'delete', conflict: null },
    ],
  })
  expect(await run.undo(0, ['backend/数据/a b.csv'])).toEqual({ restored: 1, deleted: 3, left: ['backend/local.db'] })
  expect([run.read('backend/local.db'), run.read('backend/数据/a b.csv')]).toEqual(['ROWS', undefined])
  await run.reinstate()
  expect(run.read('backend/数据/a b.csv')).toBe('CELLS')
})

test.each([
  ['renamed', ['mv api/local.db store.sqlite']],
  ['copied under another name, and removed', ['cat api/local.db > store.sqlite; rm api/local.db']],
  ['in a folder that was renamed', ['cp -R api/数据 tables; rm -r api/数据']],
  ['moved out of a folder that is still ignored', ['mv api/数据/*.csv table.csv']],
  ['moved out of such a folder, and added to', ['mv api/数据/*.csv table.csv; echo more >> table.csv']],
  ['moved, with a new one in its place', ['mv api/local.db old.db; touch api/local.db']],
  ['moved over a tracked file', ['mv api/local.db config.json']],
  ['moved in a later phase', ['echo 1 > new.txt', 'git mv api backend']],
  [
    'moved, and rewritten elsewhere later',
    ['git mv api backend', '(cat backend/local.db; echo 1) > x; rm backend/local.db'],
  ],
  ['moved away, and brought back later', ['mv api/local.db ..', 'cat ../local.db > local.db; rm ../local.db']],
  ['moved, and no longer ignored', ['git mv api backend; : > .gitignore']],
  ['moved, and ignored there later', ['git mv api backend', 'echo backend/ >> .gitignore', 'true']],
  ['brought into view, and moved later', [': > .gitignore', 'git mv api backend']],
])('an ignored file that was %s survives an undo from the first phase', async (_, commands) => {
  const where = project(FILES)
  const run = await ran(
    where,
    commands.map(command => [command]),
  )
  await run.undo()
  expect(allText(where.directory)).toContain('ROWS')
  expect(allText(where.directory)).toContain('CELLS')
  expect(run.read('api/server.js')).toBe('serve()\n')
})

test('what `git clean -fdx` removed is named in the phase and in its undo, and the untracked comes back', async () => {
  const where = project({ '.gitignore': '.env\n' })
  where.write({ '.env': 'KEY=1', 'draft': 'Mine' })
  const run = await ran(where, [['git clean -fdx']])
  const [phase] = (await run.ask('run.files')).phases
  expect(phase).toMatchObject({ files: [{ path: 'draft', status: 'deleted' }], vanished: ['.env'] })
  expect((await run.preview()).vanished).toEqual(['.env'])
  await run.undo()
  expect(run.read('draft')).toBe('Mine')
})

test('a copy out of an ignored folder looks like new work, and can be brought back after its undo', async () => {
  const run = await ran(project(FILES), [['cat api/数据/*.csv > table.csv; rm api/数据/*.csv']])
  await run.undo()
  expect(run.read('table.csv')).toBeUndefined()
  await run.restart()
  const { at } = (await run.shown()).undo.kept[0]
  const { digest } = await run.ask('run.bringBackPreview', { at })
  await run.ask('run.bringBack', { at, digest, paths: ['table.csv'] })
  expect(run.read('table.csv')).toBe('CELLS')
})

test('a redo that undoes first leaves it too', async () => {
  const run = await ran(project(FILES), [['git mv api backend']])
  await run.redo(0, ['true'], ['true'])
  expect(['backend/local.db', 'backend/server.js'].map(run.read)).toEqual(['ROWS', undefined])
})

test.each([
  ['a folder that tools make is removed', 'rm -r node_modules'],
  ['the rules follow the move', 'git mv api backend; printf "local.db\\n数据/\\n" > .gitignore'],
  ['ignored files come into view', ': > .gitignore'],
  ['a tracked file is renamed and edited', 'git mv config.json other.json; echo 1 >> other.json'],
])("the run's own files are still deleted when %s", async (_, command) => {
  const run = await ran(project(FILES), [[`${command}; echo new > new.txt`]])
  expect((await run.undo()).left).toEqual([])
  expect(run.read('new.txt')).toBeUndefined()
})
