// An undo loses nothing that somebody else wrote.
import * as fs from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { treeOf, writeFiles } from '../../dsh/tree.ts'
import { project } from './project.ts'

const read = file => fs.readFileSync(file, 'utf8')

test('a file that has changed since is left alone, or overwritten by consent and then recoverable', async () => {
  const { directory, checkpoints, write, at, around, undo } = project({ a: '1', b: '1', c: '1' })
  const pair = await around(() => write({ a: '2', b: '2', c: '2', new: 'made' }))
  write({ b: 'mine', c: 'mine too', new: 'mine as well', other: 'mine' })
  const tree = treeOf(directory)
  expect((await checkpoints.undoer.preview(directory, [pair])).files).toEqual([
    { path: 'a', action: 'restore', conflict: null },
    { path: 'b', action: 'restore', conflict: 'changed' },
    { path: 'c', action: 'restore', conflict: 'changed' },
    { path: 'new', action: 'delete', conflict: 'changed' },
  ])
  const undone = await undo([pair], ['c'])
  expect(undone.left).toEqual(['b', 'new'])
  expect(['a', 'b', 'c', 'new', 'other'].map(at).map(read)).toEqual(['1', 'mine', '1', 'mine as well', 'mine'])
  await undo([undone.pair])
  expect(treeOf(directory)).toEqual(tree)
})

test('what the user wrote between two phases stays', async () => {
  const { write, at, around, changed, undo } = project({ shared: '1', own: '1' })
  const first = await around(() => write({ shared: '2' }))
  write({ shared: '2, mine', own: 'mine' })
  const second = await around(() => write({ shared: '2, mine, 3' }))
  expect(await changed(first, second)).toEqual(['modified shared'])
  expect((await undo([first, second])).left).toEqual(['shared'])
  await undo([second])
  expect(['shared', 'own'].map(at).map(read)).toEqual(['2, mine', 'mine'])
})

test('consent holds only for the files as they were shown', async () => {
  const { directory, checkpoints, write, around } = project({ a: '1' })
  const pair = await around(() => write({ a: '2' }))
  write({ a: 'mine' })
  const { digest } = await checkpoints.undoer.preview(directory, [pair])
  write({ a: 'more' })
  await expect(checkpoints.undoer.prepare(directory, [pair], digest, ['a'])).rejects.toMatchObject({
    failure: { code: 'files-changed' },
  })
})

test('nothing is written through a link, nor over a folder that holds something else', async () => {
  const { scratch, directory, checkpoints, write, at, around, undo } = project({ 'src/a': '1', 'file': '1' })
  const pair = await around(() => ['src', 'file'].forEach(name => fs.rmSync(at(name), { recursive: true })))
  writeFiles(scratch, { 'outside/a': 'theirs' })
  fs.symlinkSync(join(scratch, 'outside'), at('src'))
  write({ 'file/mine': '1' })
  const tree = treeOf(directory)
  const { files } = await checkpoints.undoer.preview(directory, [pair])
  expect(files.map(({ conflict }) => conflict)).toEqual(['blocked', 'blocked'])
  expect((await undo([pair], ['src/a', 'file'])).left).toEqual(['file', 'src/a'])
  expect(treeOf(directory)).toEqual(tree)
  expect(read(join(scratch, 'outside/a'))).toBe('theirs')
})

test('an undo that was cut off is finished, around what the user wrote meanwhile', async () => {
  const { directory, checkpoints, write, at, around, prepare } = project({ a: '1', b: '1', c: '1' })
  const { pair } = await prepare([await around(() => write({ 'a': '2', 'b': '2', 'c': '2', 'new/d': '2' }))])
  write({ 'a': '1', '.great-plan-undo': 'half', 'c': 'mine' })
  expect(await checkpoints.undoer.restore(directory, pair)).toEqual({ restored: 2, deleted: 1, left: ['c'] })
  expect(fs.readdirSync(directory)).toEqual(['.git', 'a', 'b', 'c'])
  expect(['a', 'b', 'c'].map(at).map(read)).toEqual(['1', '1', 'mine'])
})

// With a linked `.gitignore`, as on FAT, no folder's times stand for what git lists.
test.each([false, true])(
  "the user's empty folders stay, and those that the work made go: linked %s",
  async isLinked => {
    const { at, write, around, undo } = project({ a: '1' })
    if (isLinked) fs.symlinkSync('a', at('.gitignore'))
    fs.mkdirSync(at('上传/deep'), { recursive: true })
    const first = await around(() => fs.mkdirSync(at('made')))
    const byUser = { ...(await around(() => fs.mkdirSync(at('mine')))), author: 'others' }
    const second = await around(() => write({ '上传/deep/new/x': '1', 'made/x': '1', 'mine/x': '1' }))
    await undo([first, byUser, second])
    expect(['上传/deep', 'mine'].map(folder => fs.readdirSync(at(folder)))).toEqual([[], []])
    expect(fs.existsSync(at('made'))).toBe(false)
  },
)

test('a private folder whose only file the work replaced stays private', async () => {
  const { at, around, undo } = project({ 'keys/old': '1' })
  fs.chmodSync(at('keys'), 0o700)
  await undo([await around(() => fs.renameSync(at('keys/old'), at('keys/new')))])
  expect([fs.readdirSync(at('keys')), fs.statSync(at('keys')).mode & 0o777]).toEqual([['old'], 0o700])
})
