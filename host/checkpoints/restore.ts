/**
 * The only code that writes to a project. Each file changes in one step, and only while it is as expected. So doing it
 * again after a crash finishes it, and doing it with the sides swapped reverses it.
 */
import { lstatSync } from 'node:fs'
import { chmod, mkdir, readdir, rename, rm, rmdir, symlink, unlink, writeFile } from 'node:fs/promises'
import type { UndoOutcome } from '../contract.ts'
import { ARCHIVE, unpack } from './archive.ts'
import { type Edit, editsOver, type Pair } from './compare.ts'
import { Folders } from './folders.ts'
import { isMissing } from './git.ts'
import { foldersOf, onDisk, type RawPath, toText } from './paths.ts'
import { versionAt } from './present.ts'
import { blobOf, blobsIn, isSameVersion, LINK, notesOf, type Version } from './trees.ts'

/** Always the same, so that what a crash left is found. */
const TEMPORARY = '.great-plan-undo'

const temporaryFor = (path: RawPath): RawPath => path.slice(0, path.lastIndexOf('/') + 1) + TEMPORARY

/** Takes the files of `pair` from `before` to `after`. */
export async function restore(store: string, root: RawPath, pair: Pair, maxBytes: number): Promise<UndoOutcome> {
  const edits = [...(await editsOver(store, [pair]))]
  const left = new Set<RawPath>()
  async function isDue(folders: Folders, path: RawPath, { before, after }: Edit): Promise<boolean> {
    const now = await versionAt(folders, path, maxBytes)
    if (!isSameVersion(now, before) && !isSameVersion(now, after)) left.add(path)
    return isSameVersion(now, before)
  }

  // Deletions go first, since one may be in the way of a file or folder that comes back.
  const atFirst = new Folders(root)
  for (const leftover of new Set(edits.map(([path]) => temporaryFor(path)))) {
    if (atFirst.entryAt(leftover)) await rm(onDisk(root, leftover), { recursive: true })
  }
  const deletions = edits.filter(([, { after }]) => !after)
  const { files = [], repositories = [] } = Object.groupBy(deletions, ([, { before }]) =>
    before!.mode === ARCHIVE ? 'repositories' : 'files',
  )
  for (const [path, edit] of files) if (await isDue(atFirst, path, edit)) await unlink(onDisk(root, path))
  const writes = edits.filter(([, { after }]) => after)
  // A folder that went and was made again would lose its permissions.
  const { emptyFolders = [] } = await notesOf(store, pair.after)
  const staying = new Set([...emptyFolders, ...writes.map(([path]) => path)].flatMap(foldersOf))
  const around = new Set(deletions.flatMap(([path]) => foldersOf(path)).filter(folder => !staying.has(folder)))
  for (const [path, edit] of repositories.toSorted(([a], [b]) => foldersOf(b).length - foldersOf(a).length)) {
    const folder = foldersOf(path).at(-1)!
    if ([...left].some(other => other.startsWith(`${folder}/`))) left.add(path)
    else if (await isDue(atFirst, path, edit)) await removeRepository(root, path)
    // Git clones only into an empty folder, and makes an empty one for each submodule.
    const isHollow = atFirst.entryAt(folder)?.isDirectory() && new Folders(root).filesIn(folder).length === 0
    if (isHollow) await removeContents(root, folder)
  }
  for (const folder of [...around].sort().reverse()) {
    if (atFirst.entryAt(folder)?.isDirectory()) await removeIfEmpty(onDisk(root, folder))
  }

  const blobs = writes.map(([, { after }]) => after!.blob)
  const folders = new Folders(root)
  let index = 0
  for await (const content of blobsIn(store, blobs)) {
    const [path, edit] = writes[index++]!
    if (blobOf(content) !== edit.after!.blob) throw new Error(`The checkpoints hold a damaged ${toText(path)}.`)
    if (!(await isDue(folders, path, edit))) continue
    if (edit.before || (await makeRoom(root, path))) await write(root, path, edit.after!, content)
    else left.add(path)
  }

  const countDone = (some: typeof edits): number => some.filter(([path]) => !left.has(path)).length
  return { restored: countDone(writes), deleted: countDone(deletions), left: [...left].map(toText) }
}

/** Git never sees half a repository, since it is moved aside first. */
async function removeRepository(root: RawPath, path: RawPath): Promise<void> {
  const temporary = onDisk(root, temporaryFor(path))
  await rename(onDisk(root, path), temporary)
  await rm(temporary, { recursive: true })
}

async function removeContents(root: RawPath, folder: RawPath): Promise<void> {
  for (const name of await readdir(onDisk(root, folder), 'latin1')) {
    await rm(onDisk(root, `${folder}/${name}`), { recursive: true })
  }
}

async function removeIfEmpty(folder: string | Buffer): Promise<void> {
  try {
    if ((await readdir(folder)).length === 0) await rmdir(folder)
  } catch (error) {
    if (!isMissing(error)) throw error
  }
}

/** For a file that is not there. False if anything but empty folders is in its way. */
async function makeRoom(root: RawPath, path: RawPath): Promise<boolean> {
  for (const folder of foldersOf(path)) {
    const found = lstatSync(onDisk(root, folder), { throwIfNoEntry: false })
    if (!found) await mkdir(onDisk(root, folder))
    else if (!found.isDirectory()) return false
  }
  const found = lstatSync(onDisk(root, path), { throwIfNoEntry: false })
  if (!found) return true
  if (!found.isDirectory() || new Folders(root).filesIn(path).length > 0) return false
  await rm(onDisk(root, path), { recursive: true })
  return true
}

async function write(root: RawPath, path: RawPath, { mode }: Version, content: Buffer): Promise<void> {
  const temporary = onDisk(root, temporaryFor(path))
  if (mode === LINK) {
    await symlink(content, temporary)
  } else if (mode === ARCHIVE) {
    await unpack(content, temporary)
  } else {
    await writeFile(temporary, content, { flag: 'wx', mode: 0o600 })
    await chmod(temporary, mode & 0o7777)
  }
  await rename(temporary, onDisk(root, path))
}
