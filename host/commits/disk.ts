/** Reads the work tree as it is now, and writes scratch trees for git to read in its place. */
import { lstatSync, mkdirSync, type Stats, symlinkSync } from 'node:fs'
import { readFile, readlink, writeFile } from 'node:fs/promises'
import { isMissing } from '../checkpoints/git.ts'
import { foldersOf, onDisk, type RawPath, toRaw } from '../checkpoints/paths.ts'
import { blobOf, gitMode, LINK, type Version } from '../checkpoints/trees.ts'
import { LIMITS } from '../contract.ts'

export function statsAt(top: string, path: RawPath): Stats | undefined {
  try {
    return lstatSync(onDisk(toRaw(top), path))
  } catch (error) {
    if (isMissing(error)) return undefined
    throw error
  }
}

/** Git follows no link on the way to a file, and to git a folder is no file. */
function fileAt(top: string, path: RawPath): Stats | undefined {
  const stats = foldersOf(path).every(folder => statsAt(top, folder)?.isDirectory()) ? statsAt(top, path) : undefined
  return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined
}

/** Undefined unless it is a plain file. */
export async function contentNow(top: string, path: RawPath): Promise<Buffer | undefined> {
  return fileAt(top, path)?.isFile() ? readFile(onDisk(toRaw(top), path)) : undefined
}

export async function versionNow(top: string, path: RawPath): Promise<Version | undefined> {
  const [stats, file] = [fileAt(top, path), onDisk(toRaw(top), path)]
  if (!stats) return undefined
  if (stats.isSymbolicLink()) return { blob: blobOf(await readlink(file, 'buffer')), mode: LINK }
  // No checkpoint holds a file of this size, so it is like none of the work's.
  return { blob: stats.size > LIMITS.checkpointFileBytes ? '' : blobOf(await readFile(file)), mode: stats.mode }
}

/** Git keeps less of a file's mode than a checkpoint does. */
export const isSameToGit = (a: Version | undefined, b: Version | undefined): boolean =>
  a?.blob === b?.blob && (a && gitMode(a.mode)) === (b && gitMode(b.mode))

/** Writes into a new scratch tree. It fails rather than write through a link, or over another file. */
export async function writeInto(tree: string, path: RawPath, content: Buffer, mode = 0o644): Promise<void> {
  const root = toRaw(tree)
  for (const folder of foldersOf(path)) if (!statsAt(tree, folder)?.isDirectory()) mkdirSync(onDisk(root, folder))
  if (mode === LINK) symlinkSync(content, onDisk(root, path))
  else await writeFile(onDisk(root, path), content, { flag: 'wx', mode: gitMode(mode) & 0o700 })
}
