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

const asLines = (ids: string[]): string[] => [ids.map(id => `${id}\n`).join('')]

/** The objects that these checkpoints consist of. Only a store that was damaged has any `missing`. */
export async function objectsOf(
  store: string,
  checkpoints: Checkpoint[],
): Promise<{ present: string[]; missing: Set<string> }> {
  if (checkpoints.length === 0) return { present: [], missing: new Set() }
  const walk = ['rev-list', '--objects', '--missing=print', '--ignore-missing', '--stdin']
  const listed = (await git(store, walk, asLines(checkpoints))).toString('latin1')
  const present = new Set(listed.match(/^[0-9a-f]{40}/gm))
  const missing = listed.match(/(?<=^\?)[0-9a-f]{40}/gm) ?? []
  return { present: [...present], missing: new Set([...missing, ...checkpoints.filter(one => !present.has(one))]) }
}

export async function missingAmong(store: string, blobs: string[]): Promise<string[]> {
  const found = await git(store, ['cat-file', '--batch-check'], asLines(blobs))
  return found.toString().match(/^\w+(?= missing$)/gm) ?? []
}

/** What a pack and its index spend on an object besides its content. */
const INDEX_BYTES = 28

/** About what `keepOnly` would leave. */
export async function bytesOf(store: string, checkpoints: Checkpoint[]): Promise<number> {
  const { present } = await objectsOf(store, checkpoints)
  const sizes = await git(store, ['cat-file', '--batch-check=%(objectsize:disk)'], asLines(present))
  return (sizes.toString().match(/^\d+$/gm) ?? []).reduce((sum, size) => sum + Number(size) + INDEX_BYTES, 0)
}

/** Leaves one pack, with only these in it. The others go once it is whole. */
export async function keepOnly(store: string, checkpoints: Checkpoint[]): Promise<void> {
  const folder = packFolder(store)
  await requireRoom(store, await bytesOf(store, checkpoints))
  const input = asLines((await objectsOf(store, checkpoints)).present)
  const pack = (await git(store, ['pack-objects', '-q', '--window=0', join(folder, 'pack')], input)).toString()
  const others = (await namesIn(folder)).filter(name => !name.includes(pack.trim()))
  await Promise.all(others.map(name => rm(join(folder, name))))
}
