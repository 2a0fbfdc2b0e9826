/** The space that stores take, and getting it back. */
import { lstat, readdir, rm, statfs } from 'node:fs/promises'
import { join } from 'node:path'
import { git, isMissing } from './git.ts'
import type { Checkpoint } from './trees.ts'
import { Unkept } from './unkept.ts'

/** A write leaves as much free as it takes, within these bounds, since DSH keeps its sessions on the same disk. */
const SPARE_BYTES = { least: 20_000_000, most: 1_000_000_000 }

const orNone = (error: unknown): Promise<never[]> => (isMissing(error) ? Promise.resolve([]) : Promise.reject(error))

export const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(orNone)
export const packFolder = (store: string): string => join(store, 'objects', 'pack')

export async function bytesIn(folder: string): Promise<number> {
  const names = await readdir(folder, { recursive: true }).catch(orNone)
  const all = await Promise.all(names.map(name => lstat(join(folder, name)).catch(orNone)))
  return all.flat().reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0)
}

/** Rejects unless the disk has room for this much more, and to spare. */
export async function requireRoom(store: string, bytes: number): Promise<void> {
  const { bavail, bsize, blocks } = await statfs(store)
  const needed = bytes + Math.min(Math.max(bytes, SPARE_BYTES.least), SPARE_BYTES.most)
  // Some network file systems report no size at all.
  if (blocks > 0 && bavail * bsize < needed) throw new Unkept({ reason: 'disk-full', limit: needed })
}

/** Removes what git leaves when it fails or is killed. Nothing may be writing to the store. */
export async function removeLeftovers(store: string): Promise<void> {
  const folder = packFolder(store)
  const names = new Set(await namesIn(folder))
  const isHalfWritten = (name: string): boolean =>
    /^(?:tmp_|\.tmp-)/.test(name) || !names.has(name.replace(/\.\w+$/, '.idx'))
  const reports = (await namesIn(store)).filter(name => name.startsWith('fast_import_crash_'))
  const files = [
    ...[...names].filter(isHalfWritten).map(name => join(folder, name)),
    ...reports.map(name => join(store, name)),
  ]
  await Promise.all(files.map(file => rm(file, { force: true })))
}

/** Leaves one pack, with only these in it. The others go once it is whole. */
export async function keepOnly(store: string, checkpoints: Checkpoint[]): Promise<void> {
  const folder = packFolder(store)
  await requireRoom(store, await bytesIn(folder))
  const input = [checkpoints.map(checkpoint => `${checkpoint}\n`).join('')]
  const pack = (
    await git(store, ['pack-objects', '-q', '--revs', '--window=0', join(folder, 'pack')], input)
  ).toString()
  const others = (await namesIn(folder)).filter(name => !name.includes(pack.trim()))
  await Promise.all(others.map(name => rm(join(folder, name))))
}
