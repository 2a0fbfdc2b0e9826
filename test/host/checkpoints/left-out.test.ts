// What the user's git ignores or keeps out of view, and a file that is too large, cost no other file anything.
import * as fs from 'node:fs'
import { afterEach, expect, test, vi } from 'vitest'
import { commitAll, git, treeOf, writeFiles } from '../../dsh/tree.ts'
import { project } from './project.ts'
import { ran } from './run.ts'

afterEach(() => void vi.unstubAllEnvs())

test('an untouched file of 300 MB costs no phase its diffs or its undo, and is no gap', async () => {
  const where = project({ a: 'a\n' })
  where.write({ big: '' })
  fs.truncateSync(where.at('big'), 300e6)
  const run = await ran(where, [['echo 1 >> a'], ['echo 2 > new']])
  const { gap, phases } = await run.ask('run.files')
  expect(gap).toBeNull()
  expect(phases).toMatchObject(['a', 'new'].map(path => ({ gap: null, files: [{ path, added: 1 }] })))
  expect((await run.preview()).gap).toBeUndefined()
  await run.undo(0)
  expect(['a', 'new'].map(run.read)).toEqual(['a\n', undefined])
  expect(fs.statSync(where.at('big')).size).toBe(300e6)
})

test.each([
  ['makes two', ({ write }) => write({ 大: 'too large', other: 'too large' }), 'other, 大'],
  ['adds to it', ({ at }) => fs.appendFileSync(at('big'), '!'), 'big'],
  ['rewrites it at the same size', ({ write }) => write({ big: 'TOO LARGE' }), 'big'],
  ['shrinks it', ({ write }) => write({ big: '' }), 'big'],
  ['removes it', ({ at }) => fs.rmSync(at('big')), 'big'],
  ['has git ignore it', ({ write }) => write({ '.gitignore': 'big' }), undefined],
])('beside a file that is too large, work that %s has only what it changed named', async (_, work, named) => {
  const where = project({}, { checkpointFileBytes: 5 })
  where.write({ big: 'too large' })
  fs.utimesSync(where.at('big'), 1, 1)
  const pairs = [await where.around(() => work(where)), await where.around(() => where.write({ a: '1' }))]
  const gapOver = async some => (await where.checkpoints.reader.unseen(where.directory, some)).gap
  expect(await gapOver(pairs)).toEqual(named && { reason: 'file-too-large', detail: named, limit: 5 })
  expect(await gapOver(pairs.slice(1))).toBeUndefined()
})

/** As `git sparse-checkout set` does, which an older git lacks. Before 2.32 every index is a full one. */
function show(directory, folders, index) {
  git(directory, 'config', 'core.sparseCheckout', 'true')
  for (const key of ['core.sparseCheckoutCone', 'index.sparse']) git(directory, 'config', key, `${index === 'sparse'}`)
  writeFiles(directory, { '.git/info/sparse-checkout': `/*\n!/*/\n${folders.map(name => `/${name}/\n`).join('')}` })
  git(directory, '-c', 'index.sparse=false', 'read-tree', '-mu', 'HEAD')
  git(directory, 'update-index', '--force-write-index')
}

test.each(['full', 'sparse'])(
  'with a %s index, a change of a sparse checkout adds and deletes nothing',
  async index => {
    const { directory, write, at, around, changed, undo } = project({
      'top': '',
      'a/1': '1',
      '乙/1': '1',
      '乙/deep/2': '2',
    })
    show(directory, ['a'], index)
    const widened = await around(() => {
      show(directory, ['a', '乙'], index)
      write({ '乙/new': 'new' })
    })
    expect(await changed(widened)).toEqual(['added 乙/new'])
    await undo([widened])
    expect(Object.values(treeOf(directory))).toHaveLength(4)
    expect(git(directory, 'status', '--porcelain')).toBe('')

    write({ '乙/draft': 'mine' })
    const narrowed = await around(() => {
      for (const name of ['乙/draft', 'a/1']) fs.rmSync(at(name))
      git(directory, 'commit', '--all', '--message', 'Less')
      show(directory, ['a'], index)
    })
    expect(fs.existsSync(at('乙'))).toBe(false)
    expect(await changed(narrowed)).toEqual(['deleted a/1', 'deleted 乙/draft'])
    const ended = await around(() => {
      show(directory, ['a', '乙'], index)
      git(directory, 'config', 'core.sparseCheckout', 'false')
    })
    expect(await changed(ended)).toEqual([])
  },
)

const RULES = '[core]\nexcludesFile = ~/规则\n'

test.each([
  ['its own file', ({ run }) => run('config', 'core.excludesFile', '~/规则')],
  ['a path from its top', ({ run }) => run('config', 'core.excludesFile', '../规则')],
  ['an included file', ({ run }) => run('config', 'include.path', '../../included')],
  [
    "a file that the user's own configuration includes for it",
    ({ scratch }) => writeFiles(scratch, { '.gitconfig': '[includeIf "gitdir:the 项目/"]\npath = included\n' }),
  ],
  [
    'another letter case',
    ({ run, write }) => {
      run('config', 'core.ignorecase', 'true')
      write({ '.git/info/exclude': '*.KEY' })
    },
  ],
])("what a repository's git ignores by %s is left out, though not in a repository inside", async (_, configure) => {
  const where = project({ a: '1' })
  const { scratch, directory, checkpoints, write, at, around, changed } = where
  vi.stubEnv('HOME', scratch)
  writeFiles(scratch, { 规则: '*.key\r\n', included: RULES })
  write({ 'inner/a': '1', 'inner/rules': '*.pem' })
  commitAll(at('inner'))
  git(at('inner'), 'config', 'core.excludesFile', 'rules')
  await checkpoints.take(directory)
  configure({ ...where, run: (...args) => git(directory, ...args) })
  const names = ['secret.key', 'b.pem', 'inner/b.key', 'inner/secret.pem']
  const pair = await around(() => write(Object.fromEntries(names.map(name => [name, name]))))
  expect(await changed(pair)).toEqual(['added b.pem', 'added inner/b.key'])
})

test('the last settings hold while the configuration is broken, and without any nothing is copied', async () => {
  const { directory, checkpoints, write, at, around, changed } = project({ rules: '*.key' })
  git(directory, 'config', 'core.excludesFile', 'rules')
  const config = fs.readFileSync(at('.git/config'))
  write({ '.git/config': '[broken' })
  await expect(checkpoints.take(directory)).rejects.toThrow('bad config')
  write({ '.git/config': config })
  const pair = await around(() => write({ '.git/config': '[broken', 'secret.key': '1', 'a': '1' }))
  expect(await changed(pair)).toEqual(['added a'])
})
