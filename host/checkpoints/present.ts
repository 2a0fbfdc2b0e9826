/** What is at a path now. */
import { lstatSync } from 'node:fs'
import type { Folders } from './folders.ts'
import { isDenied } from './git.ts'
import { onDisk, type RawPath } from './paths.ts'
import { contentAt, modeOf } from './take.ts'
import { blobOf, type Version } from './trees.ts'

/** Something that no checkpoint could hold: unreadable, too large, or a pipe or the like. */
export const UNKEEPABLE: Version = { blob: '', mode: 0 }

/** A folder counts as no file. */
export async function versionAt(folders: Folders, path: RawPath, maxBytes: number): Promise<Version | undefined> {
  try {
    if (folders.entryAt(path)?.isDirectory() !== false) return undefined
    const file = onDisk(folders.root, path)
    const stats = lstatSync(file)
    if (stats.size > maxBytes || !(stats.isFile() || stats.isSymbolicLink())) return UNKEEPABLE
    return { blob: blobOf(await contentAt(file, modeOf(stats))), mode: modeOf(stats) }
  } catch (error) {
    if (isDenied(error)) return UNKEEPABLE
    throw error
  }
}
