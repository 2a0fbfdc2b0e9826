// What a checkpoint holds, what it leaves alone, and its limits.
import { randomBytes } from 'node:crypto'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Checkpoints } from '../../../host/checkpoints/store.ts'
import { commitAll, dotGitOf, git, treeOf, writeFiles } from '../../dsh/tree.ts'
import { project } from './project.ts'

const gap = (reason, more = {}) => ({ gap: { reason, ...more } })

function setEnv(name, value) {
  vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
}

test('no configuration, hook or filter runs, of the repository, of one inside it or of the user', async () => {
  const { scratch, directory, write, at, around, undo } = project({ '.gitattributes': '* filter=spy\n', 'a': '1' })
  write({ 'inner/b': '1' })
  commitAll(at('inner'))
  const [spy, trace] = [join(scratch, 'spy'), join(scratch, 'ran')]
  fs.writeFileSync(spy, `#!/bin/sh\ntouch '${trace}'\n`, { mode: 0o755 })
  const config = `[core]\nfsmonitor = ${spy}\n[filter "spy"]\nclean = ${spy}\nsmudge = ${spy}\n`
  for (const file of [at('.git/config'), at('inner/.git/config'), join(scratch, '.gitconfig')])
    fs.appendFileSync(file, config)
  for (const hook of ['post-index-change', 'reference-transaction']) fs.cpSync(spy, at(`.git/hooks/${hook}`))
  setEnv('HOME', scratch)
  const [tree, dotGit] = [treeOf(directory), dotGitOf(directory)]

  await undo([await around(() => write({ 'a': '2', 'inner/b': '2' }))])
  expect(treeOf(directory)).toEqual(tree)
  expect(dotGitOf(directory)).toEqual(dotGit)
  expect(fs.existsSync(trace)).toBe(false)
  git(directory, 'status')
  expect(fs.existsSync(trace)).toBe(true)
})

test.each([
  ['version 2', ['--index-version', '2']],
  ['version 4', ['--index-version', '4']],
  ['two halves', ['--split-index']],
])('what is ignored is left out, unless an index of %s tracks it', async (_, options) => {
  const { scratch, directory, write, around, changed } = project({ '.gitignore': '\ufeff*.log\r\nbuild/\r\n' })
  writeFiles(scratch, { 'git/ignore': '*.swp\n' })
  setEnv('XDG_CONFIG_HOME', scratch)
  setEnv('HOME', scratch)
  const files = ['a.log', 'kept.log', 'build/out', 'build/kept', 'a.swp', 'private', 'new']
  const writeAll = text => write(Object.fromEntries(files.map(name => [name, name + text])))
  writeAll('1')
  write({ '.git/info/exclude': 'private\n' })
  git(directory, 'add', '--force', 'kept.log', 'build/kept')
  git(directory, 'update-index', ...options)
  expect(await changed(await around(() => writeAll('2')))).toEqual([
    'modified build/kept',
    'modified kept.log',
    'modified new',
  ])
})

test('a file that comes into view or goes out of it is neither added nor deleted', async () => {
  const { directory, write, around, changed, undo } = project({ '.gitignore': '.env\n', '.env': 'KEY=1' })
  write({ notes: 'mine' })
  const tree = treeOf(directory)
  const pair = await around(() => write({ '.gitignore': 'notes\n' }))
  expect(await changed(pair)).toEqual(['modified .gitignore'])
  await undo([pair])
  expect(treeOf(directory)).toEqual(tree)
})

test('a folder that has become a link to itself is gone', async () => {
  const { at, around, changed } = project({ 'a/b': '1' })
  const pair = await around(() => {
    fs.rmSync(at('a'), { recursive: true })
    fs.symlinkSync('a', at('a'))
  })
  expect(await changed(pair)).toEqual(['added a', 'deleted a/b'])
})

test('a repository inside is kept, and a submodule is named instead', async () => {
  const { directory, checkpoints, write, at, around, changed } = project()
  write({ 'inner/a': '1', 'module/a': '1' })
  for (const name of ['inner', 'module']) commitAll(at(name))
  git(directory, 'submodule', 'add', './module', 'module')
  const pair = await around(() => write({ 'inner/a': '2', 'module/a': '2' }))
  expect(await changed(pair)).toEqual(['modified inner/a'])
  expect((await checkpoints.reader.unseen(directory, [pair])).submodules).toEqual(['module/'])
})

test('a folder of a repository, or of its linked worktree, is kept alone and by the rules above it', async () => {
  const { scratch, directory, checkpoints } = project({ '.gitignore': '*.log', '子 [1]/a': '1', 'b': '1' })
  git(directory, 'worktree', 'add', join(scratch, 'linked'))
  for (const top of [directory, join(scratch, 'linked')]) {
    const folder = join(top, '子 [1]')
    const before = await checkpoints.take(folder)
    writeFiles(top, { '子 [1]/a': '2', '子 [1]/a.log': '2', 'b': '2' })
    const changes = await checkpoints.reader.compare(folder, [{ before, after: await checkpoints.take(folder) }])
    expect(changes).toMatchObject([{ path: 'a', added: 1, deleted: 1 }])
  }
})

test("DSH's home is left out of a project that holds it", async () => {
  const { directory, write, at } = project({ 'a': '1', '.dsh/log': '1' })
  const checkpoints = new Checkpoints(at('.dsh'))
  const before = await checkpoints.take(directory)
  write({ '.dsh/log': '2' })
  expect(await checkpoints.take(directory)).toBe(before)
})

test('outside a repository, without git, and with its store cleared or deleted, it says so', async () => {
  const { home, directory, checkpoints, write, around, changed } = project()
  await expect(checkpoints.take(home)).rejects.toMatchObject(gap('not-a-repository'))
  const pair = await around(() => write({ a: '1' }))
  await checkpoints.clear()
  await expect(changed(pair)).rejects.toMatchObject(gap('cleared'))
  const later = await around(() => write({ a: '2' }))
  fs.rmSync(join(home, 'great-plan'), { recursive: true })
  await expect(changed(later)).rejects.toMatchObject(gap('damaged'))
  setEnv('PATH', home)
  write({ a: '3' })
  await expect(checkpoints.take(directory)).rejects.toMatchObject(gap('no-git'))
})

test.each([
  [{ checkpointFiles: 2 }, { c: '' }, gap('too-many-files', { limit: 2 })],
  [{ checkpointDiskBytes: 50_000 }, { c: randomBytes(50_000) }, gap('disk-limit', { limit: 50_000 })],
])('past %j it says why, and works again below it', async (limits, extra, expected) => {
  const { directory, checkpoints, write, at } = project({ a: '12345', b: '' }, limits)
  const first = await checkpoints.take(directory)
  write(extra)
  await expect(checkpoints.take(directory)).rejects.toMatchObject(expected)
  fs.rmSync(at(Object.keys(extra)[0]))
  expect(await checkpoints.take(directory)).toBe(first)
})

test('pruning frees what is not needed, and keeps the rest usable', async () => {
  const { home, directory, checkpoints, write, around, prepare } = project({ a: '1' })
  await around(() => write({ a: randomBytes(500_000) }))
  write({ a: '2' })
  const tree = treeOf(directory)
  const pair = await around(() => write({ a: '3' }))
  expect(await checkpoints.bytesUsed()).toBeGreaterThan(500_000)
  const prepared = await prepare([pair])
  await checkpoints.prune(directory, () => [pair.before, pair.after])
  expect(await checkpoints.bytesUsed()).toBeLessThan(10_000)
  await checkpoints.undoer.restore(directory, prepared.pair)
  expect(treeOf(directory)).toEqual(tree)

  const restarted = new Checkpoints(home)
  await restarted.sweep([directory])
  expect(await restarted.bytesUsed()).toBeGreaterThan(0)
  await restarted.sweep([])
  expect(await restarted.bytesUsed()).toBe(0)
})

test("the fingerprint follows a submodule's commit", async () => {
  const { directory, checkpoints, write, at } = project()
  write({ 'module/a': '1' })
  commitAll(at('module'))
  git(directory, 'submodule', 'add', './module', 'module')
  const fingerprint = async () => (await checkpoints.fingerprint(directory)).fingerprint
  const before = await fingerprint()
  expect(await fingerprint()).toBe(before)
  write({ 'module/a': '2' })
  commitAll(at('module'))
  expect(await fingerprint()).not.toBe(before)
})
