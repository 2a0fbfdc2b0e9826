/** What is at a path now. */
import { lstatSync } from 'node:fs'
import { ARCHIVE, archiveOf, bytesToArchive } from './archive.ts'
import type { Folders } from './folders.ts'
import { isDenied } from './git.ts'
import { onDisk, type RawPath } from './paths.ts'
import { contentAt, modeOf } from './take.ts'
import { blobOf, type Version } from './trees.ts'

/** Something that no checkpoint could hold: unreadable, too large, or a pipe or the like. */
export const UNKEEPABLE: Version = { blob: '', mode: 0 }

/** The content of what is there, which has this `mode`. */
export const contentNow = (file: string | Buffer, mode: number): Promise<Buffer> =>
  mode === ARCHIVE ? archiveOf(file) : contentAt(file, mode)

/** A folder counts as no file, unless it is the `.git` of a repository inside. */
export async function versionAt(folders: Folders, path: RawPath, maxBytes: number): Promise<Version | undefined> {
  try {
    const entry = folders.entryAt(path)
    if (!entry || (entry.isDirectory() && !path.endsWith('/.git'))) return undefined
    const file = onDisk(folders.root, path)
    if (entry.isDirectory()) {
      return (await bytesToArchive(file)) > maxBytes
        ? UNKEEPABLE
        : { blob: blobOf(await archiveOf(file)), mode: ARCHIVE }
    }
    const stats = lstatSync(file)
    if (stats.size > maxBytes || !(stats.isFile() || stats.isSymbolicLink())) return UNKEEPABLE
    return { blob: blobOf(await contentAt(file, modeOf(stats))), mode: modeOf(stats) }
  } catch (error) {
    if (isDenied(error)) return UNKEEPABLE
    throw error
  }
}
