// An undo takes away a repository that the work made, can bring it back whole, and writes no other.
import { execSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commitAll, git, writeFiles } from '../../dsh/tree.ts'
import { project } from './project.ts'
import { ran } from './run.ts'

const CLONE = 'git clone -q ../origin 库'
const COMMIT = 'git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m More'

function besideOrigin(limits = {}) {
  const where = project({ a: 'a' }, limits)
  const origin = join(where.scratch, 'origin')
  writeFiles(origin, { 'one': '1', 'deep/two': '2' })
  commitAll(origin)
  const shell = command => void execSync(command, { cwd: where.directory, env: { PATH: process.env.PATH } })
  /** Every entry of a folder, with its mode and content. */
  const entriesOf = folder =>
    fs
      .readdirSync(where.at(folder), { recursive: true })
      .sort()
      .map(name => {
        const file = where.at(join(folder, name))
        const stats = fs.lstatSync(file)
        return [name, stats.mode, stats.isFile() && fs.readFileSync(file, 'latin1')]
      })
  return { ...where, shell, entriesOf, has: path => fs.existsSync(where.at(path)) }
}

test('a clone goes whole, comes back whole, and goes again', async () => {
  const where = besideOrigin()
  const run = await ran(where, [[CLONE, `cd 库 && ${COMMIT}`]])
  const clone = where.entriesOf('库')
  expect((await run.preview()).files).toContainEqual({ path: '库/.git', action: 'delete', conflict: null })
  expect(await run.undo()).toEqual({ restored: 0, deleted: 3, left: [] })
  expect(where.has('库')).toBe(false)
  await run.restart()
  await run.reinstate()
  expect(where.entriesOf('库')).toEqual(clone)
  // This rewrites the index, and is no work of the user's.
  expect(String(git(where.at('库'), 'status', '--porcelain'))).toBe('')
  await run.undo()
  expect(where.has('库')).toBe(false)
})

test('a phase that cloned can be redone, and the first clone is still kept', async () => {
  const where = besideOrigin()
  const run = await ran(where, [[CLONE, `cd 库 && ${COMMIT}`]])
  const clone = where.entriesOf('库')
  await run.redo(0, [CLONE], ['true'])
  expect(run.read('库/one')).toBe('1')
  where.shell('rm -rf 库')
  const { at } = (await run.shown()).undo.kept[0]
  const { digest, files } = await run.ask('run.bringBackPreview', { at })
  await run.ask('run.bringBack', { at, digest, paths: files.map(({ path }) => path) })
  expect(where.entriesOf('库')).toEqual(clone)
})

test('an empty repository goes, and so does one that was made around files, which stay', async () => {
  const where = besideOrigin()
  where.write({ 'old/file': 'Mine' })
  const run = await ran(where, [['git init -q new; git init -q old']])
  await run.undo()
  expect([where.has('new'), fs.readdirSync(where.at('old'))]).toEqual([false, ['file']])
})

test.each([
  ['committed', `cd 库 && ${COMMIT}`],
  ['made a branch', 'git -C 库 branch mine'],
  ['edited a file', 'echo mine > 库/one'],
  ['added a file', 'echo mine > 库/deep/mine'],
])('a clone in which the user has %s stays, and is named', async (_, work) => {
  const where = besideOrigin()
  const run = await ran(where, [[CLONE]])
  where.shell(work)
  const history = where.entriesOf('库/.git')
  expect((await run.preview()).files).toContainEqual({ path: '库/.git', action: 'delete', conflict: 'changed' })
  expect((await run.undo()).left).toContain('库/.git')
  expect(where.entriesOf('库/.git')).toEqual(history)
})

test.each([
  ['others', 'both'],
  ['later', 'later'],
  ['unsure', 'unsure'],
])('a clone with a commit by %s stays, though the run worked in it afterwards', async (author, conflict) => {
  const { around, shell, checkpoints, directory } = besideOrigin()
  const stretches = [
    await around(() => shell(CLONE)),
    { ...(await around(() => shell(`cd 库 && ${COMMIT}`))), author },
    await around(() => shell('git -C 库 branch work')),
  ]
  const { files } = await checkpoints.undoer.preview(directory, stretches)
  expect(files).toContainEqual({ path: '库/.git', action: 'delete', conflict })
})

test('a clone with an unticked file stays, and is named', async () => {
  const where = besideOrigin()
  const run = await ran(where, [[CLONE]])
  const consent = { position: 0, digest: (await run.preview()).digest, overwrite: [], keep: ['库/one'] }
  expect((await run.ask('run.undo', consent)).left).toEqual(['库/.git', '库/one'])
  expect(fs.readdirSync(where.at('库'))).toEqual(['.git', 'one'])
})

test.each([
  ['deleted', 'rm -rf 库', []],
  ['replaced', `rm -rf 库; ${CLONE}`, []],
  ['moved', 'mv 库 moved', ['moved/']],
])(
  'of a repository that the work %s, the preview and the outcome say that its history is not restored',
  async (_, work, staying) => {
    const where = besideOrigin()
    where.shell(`${CLONE}; cd 库; ${COMMIT}`)
    const run = await ran(where, [[work]])
    const histories = () => ['库/.git', 'moved/.git'].filter(where.has).map(where.entriesOf)
    const before = histories()
    const repositories = { staying, withoutHistory: ['库/'] }
    expect((await run.preview()).repositories).toEqual(repositories)
    expect((await run.undo()).repositories).toEqual(repositories)
    await run.restart()
    expect((await run.shown()).undo.reinstate.repositories).toEqual(repositories)
    expect([run.read('库/one'), histories()]).toEqual(['1', before])
  },
)

test('a repository that was there before is not written, whatever the work committed in it', async () => {
  const where = besideOrigin()
  where.shell(CLONE)
  const run = await ran(where, [[`cd 库 && echo work > one && git add one && ${COMMIT}`]])
  const history = where.entriesOf('库/.git')
  expect((await run.preview()).repositories).toBeUndefined()
  await run.undo()
  expect([run.read('库/one'), where.entriesOf('库/.git')]).toEqual(['1', history])
})

test('undoing an undo never writes over a repository that has taken the place', async () => {
  const where = besideOrigin()
  const run = await ran(where, [[CLONE]])
  await run.undo()
  where.shell('git init -q 库')
  const history = where.entriesOf('库/.git')
  const { digest, files } = await run.ask('run.reinstatePreview')
  expect(files).toContainEqual({ path: '库/.git', action: 'restore', conflict: 'blocked' })
  await run.ask('run.reinstate', { digest, overwrite: ['库/.git'] })
  expect(where.entriesOf('库/.git')).toEqual(history)
})

test('a repository that is too large to keep stays, and is named', async () => {
  const { around, shell, checkpoints, directory, undo, has } = besideOrigin({ checkpointFileBytes: 100 })
  const pair = await around(() => shell(CLONE))
  expect((await checkpoints.undoer.preview(directory, [pair])).repositories.staying).toEqual(['库/'])
  await undo([pair])
  expect(has('库/.git/HEAD')).toBe(true)
})

test('an undo that was cut off while it removed or rebuilt a repository is finished', async () => {
  const { around, shell, checkpoints, directory, prepare, entriesOf, has, write } = besideOrigin()
  const { pair } = await prepare([await around(() => shell(CLONE))])
  const clone = entriesOf('库')
  shell('rm -r 库/one 库/deep/two; mv 库/.git 库/.great-plan-undo; rm -rf 库/.great-plan-undo/objects')
  expect(await checkpoints.undoer.restore(directory, pair)).toMatchObject({ left: [] })
  expect(has('库')).toBe(false)

  write({ '库/.great-plan-undo/HEAD': 'Half' })
  const reversed = { before: pair.after, after: pair.before }
  for (const _ of ['cut off after its last file', 'repeated'])
    expect(await checkpoints.undoer.restore(directory, reversed)).toMatchObject({ left: [] })
  expect(entriesOf('库')).toEqual(clone)
})
