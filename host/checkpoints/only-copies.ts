/**
 * Finds the files that look like an executor's work, and may be an ignored file that it moved. No checkpoint has such a
 * file where it was, so an undo that removed it would remove the only copy. Ignored files are never read, which leaves
 * their names, and the age of what turned up, to go by.
 */
import { lstatSync } from 'node:fs'
import { posix } from 'node:path'
import { combined, type Edits, type Pair } from './compare.ts'
import type { Folders } from './folders.ts'
import { isDenied } from './git.ts'
import { isAmong } from './listing.ts'
import { foldersOf, onDisk, type RawPath } from './paths.ts'
import { isBefore } from './stamps.ts'
import { type Checkpoint, notesOf, versionsIn } from './trees.ts'

/** One stretch of work, with what it changed. `from` is in ms. */
export interface ComparedSpan extends Pair {
  from?: number
  edits: Edits
}

/** Tools make and remove these all the time, so that one is gone casts no doubt on files of other names. */
const DISPOSABLE =
  /(?:^|\/)(?:(?:node_modules|\.?venv|target|dist|build|coverage|__pycache__|\.\w*cache)\/|\.DS_Store|[^/]*\.(?:pyc|sw[op]))$/

/** Whether `path` has the name of that file, or lies in a folder with the name of that folder. */
function isNamedLike(lost: RawPath, path: RawPath): boolean {
  const name = posix.basename(lost)
  return lost.endsWith('/') ? `/${path}`.includes(`/${name}/`) : posix.basename(path) === name
}

async function blobsOf(store: string, checkpoint: Checkpoint): Promise<Set<string>> {
  return new Set([...(await versionsIn(store, checkpoint)).values()].map(({ blob }) => blob))
}

/** The unseen paths that are gone after a step, and those that are new. */
async function unseenChanges(store: string, { before, after }: Pair): Promise<{ gone: RawPath[]; come: RawPath[] }> {
  if (before === after) return { gone: [], come: [] }
  const [was, is] = await Promise.all([notesOf(store, before), notesOf(store, after)])
  const [oldUnseen, newUnseen] = [new Set(was.unseen), new Set(is.unseen)]
  const come = is.unseen.filter(path => !oldUnseen.has(path))
  const missing = was.unseen.filter(path => !isAmong(newUnseen, path))
  if (missing.length === 0) return { gone: [], come }
  // A change to the ignore rules may only have brought it into view.
  const paths = [...(await versionsIn(store, after)).keys(), ...is.unseen]
  const there = new Set(paths.flatMap(path => [path, ...foldersOf(path).map(folder => `${folder}/`)]))
  return { gone: missing.filter(path => !there.has(path)), come }
}

/** The ignored paths that went during these stretches of work, without those that they had made themselves. */
export async function vanishedOver(store: string, pairs: readonly Pair[]): Promise<RawPath[]> {
  const [made, vanished] = [new Set<RawPath>(), new Set<RawPath>()]
  for (const pair of pairs) {
    const { gone, come } = await unseenChanges(store, pair)
    for (const path of gone) if (!made.has(path) && !DISPOSABLE.test(path)) vanished.add(path)
    for (const path of come) made.add(path)
  }
  return [...vanished].sort()
}

/** The files that a step wrote, without those that it only moved to another folder. */
function writtenIn(edits: Edits, suspects: ReadonlySet<RawPath>): RawPath[] {
  const keyOf = (path: RawPath, blob: string): string => `${blob} ${posix.basename(path)}`
  const moved = new Set(
    [...edits].flatMap(([path, { before, after }]) => (after || suspects.has(path) ? [] : keyOf(path, before!.blob))),
  )
  return [...edits].flatMap(([path, { after }]) => (after && !moved.has(keyOf(path, after.blob)) ? path : []))
}

/** Where an ignored path vanished: the files of its name, or if there are none, every new file with new content. */
async function byName(store: string, steps: ComparedSpan[]): Promise<{ suspects: Set<RawPath>; vanished: RawPath[] }> {
  const suspects = new Set<RawPath>()
  const vanished = new Set<RawPath>()
  for (const step of steps) {
    const { edits } = step
    const { gone, come } = await unseenChanges(store, step)
    for (const path of gone) vanished.add(path)
    if (vanished.size === 0) continue
    const written = writtenIn(edits, suspects)
    const added = written.filter(path => !edits.get(path)!.before)
    const movedOn = [...suspects].filter(path => edits.has(path) && !edits.get(path)!.after)
    const movedBlobs = new Set(movedOn.map(path => edits.get(path)!.before!.blob))
    const lost = [...vanished, ...movedOn]
    const hasNewHome = (one: RawPath): boolean => [...added, ...come].some(path => isNamedLike(one, path))
    const isUntraced = [...gone, ...movedOn].some(one => !DISPOSABLE.test(one) && !hasNewHome(one))
    const known = isUntraced ? await blobsOf(store, step.before) : undefined
    for (const path of written) {
      const { before, after } = edits.get(path)!
      const mayReplace = (one: RawPath): boolean => !before || (!one.endsWith('/') && !hasNewHome(one))
      const isNamed = lost.some(one => isNamedLike(one, path) && mayReplace(one))
      const isNew = !before && known?.has(after!.blob) === false
      if (isNamed || isNew || movedBlobs.has(after!.blob)) suspects.add(path)
    }
  }
  return { suspects, vanished: [...vanished].filter(path => !DISPOSABLE.test(path)).sort() }
}

/** In ms. Not every file system knows when a file was made. */
function timesOf(folders: Folders, path: RawPath): { made: number; written: number } | undefined {
  try {
    if (!folders.entryAt(path)) return undefined
    const { birthtimeMs, mtimeMs } = lstatSync(onDisk(folders.root, path))
    return { made: birthtimeMs || mtimeMs, written: mtimeMs }
  } catch (error) {
    if (isDenied(error)) return undefined
    throw error
  }
}

/** Files that are older than a step, and that its first checkpoint lacks. They may have left an ignored folder. */
async function byAge(store: string, folders: Folders, steps: ComparedSpan[]): Promise<RawPath[]> {
  const suspects: RawPath[] = []
  for (const [index, { from, before: checkpoint }] of steps.entries()) {
    if (from === undefined) continue
    const edits = [...combined(steps.slice(index).map(step => step.edits))]
    const blobs = new Set(edits.map(([, { after }]) => after?.blob))
    // A file that was renamed and then edited is old too.
    const mayBeRenamed = edits.some(([, { before, after }]) => !after && !blobs.has(before!.blob))
    const old = edits.filter(([path, { before, after }]) => {
      const times = after && timesOf(folders, path)
      if (!times || !isBefore(times.made, from)) return false
      return isBefore(times.written, from) || (!before && !mayBeRenamed)
    })
    if (old.length === 0) continue
    const known = await blobsOf(store, checkpoint)
    for (const [path, { after }] of old) if (!known.has(after!.blob)) suspects.push(path)
  }
  return suspects
}

/** `steps` come oldest first. `vanished` are the ignored paths that went during them. A folder ends in `/`. */
export async function onlyCopies(
  store: string,
  folders: Folders,
  steps: ComparedSpan[],
): Promise<{ suspects: Set<RawPath>; vanished: RawPath[] }> {
  const { suspects, vanished } = await byName(store, steps)
  return { suspects: new Set([...suspects, ...(await byAge(store, folders, steps))]), vanished }
}
