// A checkpoint that fails costs none of those before it, and none fills the disk.
import { randomBytes } from 'node:crypto'
import * as fs from 'node:fs'
import { statfs } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { writeFiles } from '../../dsh/tree.ts'
import { project } from './project.ts'
import { ran } from './run.ts'

vi.mock(import('node:fs/promises'), async original => {
  const real = await original()
  return { ...real, statfs: vi.fn(real.statfs) }
})
afterEach(() => void statfs.mockReset())
const leaveFree = bytes => void statfs.mockResolvedValue({ bavail: bytes / 1000, bsize: 1000, blocks: 1e6 })

/** It takes no space on disk. */
function sparse(file, bytes) {
  fs.appendFileSync(file, '')
  fs.truncateSync(file, bytes)
}

function withDraft() {
  const where = project({ a: 'a\n' })
  where.write({ draft: 'Uncommitted' })
  return where
}

const packFolderIn = home => dirname(fs.globSync(join(home, 'great-plan/checkpoints/*/objects/pack/*.pack'))[0])

test.each([
  ['writes 300 MB', ({ at }) => sparse(at('big'), 300e6), { reason: 'file-too-large', detail: 'big' }],
  ['removes .git', ({ at }) => fs.rmSync(at('.git'), { recursive: true }), undefined],
])('after phase 2 %s, every phase can be undone', async (_, mishap, gap) => {
  const where = withDraft()
  const run = await ran(where, [
    ['echo 1 >> a'],
    ['rm draft; echo 2 | tee -a a new', () => mishap(where)],
    ['echo 3 >> a'],
  ])
  await run.restart()
  expect((await run.shown()).undo.phases.map(({ undo }) => undo)).toEqual([true, true, true])
  expect((await run.preview(1)).gap).toEqual(gap && expect.objectContaining(gap))
  expect((await run.preview(1)).repositories?.withoutHistory).toEqual(gap ? undefined : ['the 项目/'])
  expect((await run.ask('run.files')).phases[1].files.map(({ path }) => path)).toEqual(['a', 'draft', 'new'])
  await run.undo(1)
  expect(['a', 'draft', 'new'].map(run.read)).toEqual(['a\n1\n', 'Uncommitted', undefined])
  await run.undo(0)
  expect(run.read('a')).toBe('a\n')
})

test('a file that grew too large can be had back once the large one is out of the way', async () => {
  const where = withDraft()
  const run = await ran(where, [[() => sparse(where.at('draft'), 300e6)]])
  expect((await run.preview()).files).toEqual([{ path: 'draft', action: 'restore', conflict: 'blocked' }])
  fs.rmSync(where.at('draft'))
  await run.undo(0, ['draft'])
  expect(run.read('draft')).toBe('Uncommitted')
})

test('with no checkpoint after phase 2 at all, what it deleted comes back, and what is in doubt is asked about', async () => {
  const where = withDraft()
  function fillDisk() {
    fs.rmSync(where.at('draft'))
    where.write({ a: '2\n', new: '2\n' })
    leaveFree(1e6)
  }
  const run = await ran(where, [['echo 1 > one'], [fillDisk], ['true']])
  statfs.mockReset()
  await run.restart()
  where.write({ mine: 'Later' })
  const gap = { reason: 'disk-full' }
  expect((await run.shown()).undo.phases).toMatchObject([true, true, false].map(undo => ({ undo, gap })))
  expect(await run.preview()).toMatchObject({
    gap,
    files: [
      { path: 'a', action: 'restore', conflict: 'changed' },
      { path: 'draft', action: 'restore', conflict: null },
      { path: 'one', action: 'delete', conflict: null },
    ],
  })
  await run.undo(0, ['a'])
  expect(['a', 'draft', 'one', 'new', 'mine'].map(run.read)).toEqual(['a\n', 'Uncommitted', undefined, '2\n', 'Later'])
  await run.reinstate()
  expect(['a', 'draft', 'one'].map(run.read)).toEqual(['2\n', undefined, '1\n'])
})

test.each([90e6, 50e6])('with 60 MB free, a file of %d bytes is not copied, and the run says why', async bytes => {
  const where = withDraft()
  const { directory, checkpoints, at } = where
  sparse(at('big'), bytes)
  leaveFree(60e6)
  await expect(checkpoints.prepare(directory)).rejects.toMatchObject({ gap: { reason: 'disk-full' } })
  const run = await ran(where, [['true']])
  expect((await run.ask('run.files')).gap).toMatchObject({ reason: 'disk-full' })
  expect(await checkpoints.bytesUsed()).toBeLessThan(1000)
  fs.rmSync(at('big'))
  await expect(checkpoints.take(directory)).resolves.toMatch(/^\w{40}$/)
})

test('pruning, which copies what it keeps, needs room too', async () => {
  const { directory, checkpoints, write, around, changed } = project()
  const pair = await around(() => write({ a: '1' }))
  leaveFree(1e6)
  const pruning = checkpoints.prune(directory, () => [pair.before, pair.after])
  await expect(pruning).rejects.toMatchObject({ gap: { reason: 'disk-full' } })
  expect(await changed(pair)).toEqual(['added a'])
})

test('what git had half written when it failed is removed at once', async () => {
  const { scratch, home, directory, checkpoints, write } = project({ a: '1' })
  await checkpoints.take(directory)
  const used = await checkpoints.bytesUsed()
  write({ b: randomBytes(3_000_000) })
  // Git is ended when a file of its own passes this many blocks.
  const script = `#!/bin/sh\nulimit -c 0\nulimit -f 100\nPATH='${process.env.PATH}' exec git "$@"\n`
  fs.writeFileSync(join(scratch, 'git'), script, { mode: 0o755 })
  vi.stubEnv('PATH', scratch)
  await expect(checkpoints.take(directory).finally(() => vi.unstubAllEnvs())).rejects.toThrow('git: ')
  expect(fs.readdirSync(packFolderIn(home)).filter(name => name.startsWith('tmp'))).toEqual([])
  expect(await checkpoints.bytesUsed()).toBe(used)
})

test('what a kill left half written is removed at the next start', async () => {
  const where = withDraft()
  const run = await ran(where, [['rm draft']])
  const folder = packFolderIn(where.home)
  const whole = fs.readdirSync(folder)
  writeFiles(folder, { tmp_pack_a1B2c3: 'half', tmp_idx_a1B2c3: 'half', [`pack-${'0'.repeat(40)}.pack`]: 'no index' })
  await run.restart()
  expect(fs.readdirSync(folder)).toEqual(whole)
  await run.undo()
  expect(run.read('draft')).toBe('Uncommitted')
})
