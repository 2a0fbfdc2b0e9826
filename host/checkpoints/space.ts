/** The space that stores take, and getting it back. */
import { lstat, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { git, isMissing } from './git.ts'
import type { Checkpoint } from './trees.ts'

const orNone = (error: unknown): Promise<never[]> => (isMissing(error) ? Promise.resolve([]) : Promise.reject(error))

export const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(orNone)
export const packFolder = (store: string): string => join(store, 'objects', 'pack')

export async function bytesIn(folder: string): Promise<number> {
  const names = await readdir(folder, { recursive: true }).catch(orNone)
  const all = await Promise.all(names.map(name => lstat(join(folder, name)).catch(orNone)))
  return all.flat().reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0)
}

/** Leaves one pack, with only these in it. The others go once it is whole. */
export async function keepOnly(store: string, checkpoints: Checkpoint[]): Promise<void> {
  const folder = packFolder(store)
  const input = [checkpoints.map(checkpoint => `${checkpoint}\n`).join('')]
  const pack = (
    await git(store, ['pack-objects', '-q', '--revs', '--window=0', join(folder, 'pack')], input)
  ).toString()
  const others = (await namesIn(folder)).filter(name => !name.includes(pack.trim()))
  await Promise.all(others.map(name => rm(join(folder, name))))
}
