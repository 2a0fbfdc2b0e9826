/** Works out what taking some work back would do to the files as they are now. It changes none of them. */
import type { UndoFile, UnrestoredRepositories } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import { digestOf } from '../hash.ts'
import { combined, type Edits, editsOf, type Pair } from './compare.ts'
import { ARCHIVE } from './archive.ts'
import { Folders } from './folders.ts'
import { innerRepositories } from './inner-repositories.ts'
import { holdersOfMovedText } from './moved-text.ts'
import { type ComparedSpan, onlyCopies } from './only-copies.ts'
import { foldersOf, onDisk, type RawPath, toText } from './paths.ts'
import { contentNow, UNKEEPABLE, versionAt } from './present.ts'
import type { Reversal, Stretch } from './reversal.ts'
import { requireRoom } from './space.ts'
import { addition, blobOf, type Checkpoint, isSameVersion, versionsIn, writeTree, writeVersions } from './trees.ts'

export interface Survey {
  /** Sorted by path, without the files that are as they were already. */
  reversals: Reversal[]
  /** The ignored paths that went during the work. */
  vanished: RawPath[]
  /** The files that only others changed. */
  byOthers: RawPath[]
  repositories: Record<keyof UnrestoredRepositories, RawPath[]>
}

/** How a checkpoint's files differ now. Anybody may have changed them, so only the missing ones are free of doubt. */
async function editsSince(store: string, folders: Folders, checkpoint: Checkpoint, maxBytes: number): Promise<Edits> {
  const edits: Edits = new Map()
  for (const [path, before] of await versionsIn(store, checkpoint)) {
    const after = await versionAt(folders, path, maxBytes)
    if (!isSameVersion(before, after)) edits.set(path, { before, after, interleaved: after !== undefined })
  }
  return edits
}

export async function survey(
  store: string,
  root: RawPath,
  stretches: readonly Stretch[],
  maxBytes: number,
): Promise<Survey> {
  const folders = new Folders(root)
  const all: (Stretch & ComparedSpan)[] = []
  for (const stretch of stretches) {
    const edits = stretch.unclosed ? editsSince(store, folders, stretch.before, maxBytes) : editsOf(store, stretch)
    all.push({ ...stretch, edits: await edits })
  }
  const editsBy = (wanted: Stretch['author']): Edits[] =>
    all.flatMap(({ author, edits }) => (author === wanted ? edits : []))
  const touchedBy = (author: Stretch['author']): Set<RawPath> =>
    new Set(editsBy(author).flatMap(edits => [...edits.keys()]))
  const [others, later, unsure] = [touchedBy('others'), touchedBy('later'), touchedBy('unsure')]
  const steps = all.filter(({ author }) => author !== 'others')
  const work = combined(steps.map(({ edits }) => edits))
  const { suspects, vanished } = await onlyCopies(store, folders, steps)
  const reversals: Reversal[] = []
  for (const [path, { before, after, interleaved }] of work) {
    const now = await versionAt(folders, path, maxBytes)
    if (isSameVersion(now, before)) continue
    let conflict: Reversal['conflict'] = null
    if (now === UNKEEPABLE || (now && before?.mode === ARCHIVE)) conflict = 'blocked'
    else if (now && suspects.has(path)) conflict = 'only-copy'
    else if (others.has(path)) conflict = 'both'
    else if (interleaved || !isSameVersion(now, after)) conflict = 'changed'
    else if (later.has(path)) conflict = 'later'
    else if (unsure.has(path)) conflict = 'unsure'
    reversals.push({ path, now, wanted: before, conflict })
  }
  // The store lacks what an unclosed stretch wrote, and every file that it wrote is left alone anyway.
  const storedEdits = steps.filter(({ unclosed }) => !unclosed).map(({ edits }) => edits)
  for (const holder of await holdersOfMovedText(store, storedEdits, others, reversals)) holder.conflict = 'moved'
  const ofFiles = { reversals, byOthers: [...others], maxBytes }
  const { removals, ...repositories } = await innerRepositories(store, folders, stretches, ofFiles)
  reversals.push(...removals)

  const deletedRepositories = new Set(removals.filter(({ conflict }) => !conflict).map(({ path }) => `${path}/`))
  const deleted = new Set(reversals.filter(({ wanted, conflict }) => !wanted && !conflict).map(({ path }) => path))
  const restored = new Set(reversals.filter(({ wanted }) => wanted).map(({ path }) => path))
  const staysFile = (path: RawPath): boolean =>
    restored.has(path) || (folders.entryAt(path)?.isDirectory() === false && !deleted.has(path))
  const staysFolder = (path: RawPath): boolean =>
    folders.entryAt(path)?.isDirectory() === true &&
    !folders.filesIn(path, inner => deletedRepositories.has(inner)).every(file => deleted.has(file))
  for (const reversal of reversals) {
    const { path, wanted, conflict } = reversal
    if (!wanted || conflict === 'blocked') continue
    if (foldersOf(path).some(staysFile) || staysFolder(path)) reversal.conflict = 'blocked'
  }
  const byOthers = [...combined(editsBy('others')).keys()].filter(path => !work.has(path)).sort()
  return { reversals: reversals.sort((a, b) => (a.path < b.path ? -1 : 1)), vanished, byOthers, repositories }
}

/** The digest covers each file's content, so that consent to overwrite one holds only for what the user could see. */
export function describe({ reversals, vanished, byOthers, repositories }: Survey): {
  files: UndoFile[]
  vanished: string[]
  byOthers: string[]
  repositories: UnrestoredRepositories
  digest: string
} {
  return {
    files: reversals.map(({ path, wanted, conflict }) => ({
      path: toText(path),
      action: wanted ? 'restore' : 'delete',
      conflict,
    })),
    vanished: vanished.map(toText),
    byOthers: byOthers.map(toText),
    repositories: {
      staying: repositories.staying.map(toText),
      withoutHistory: repositories.withoutHistory.map(toText),
    },
    digest: digestOf(reversals),
  }
}

/** Stores these files as they are and as they are to be. Either way can then be gone, also after a crash. */
export async function keepBothSides(
  store: string,
  root: RawPath,
  reversals: Reversal[],
  emptyFolders: RawPath[],
): Promise<Pair> {
  // No checkpoint has a repository's history, nor what somebody else has written since.
  const unstored = reversals.flatMap(({ path, now, conflict }) =>
    now && (conflict || now.mode === ARCHIVE) ? { path, now } : [],
  )
  async function* contents(): AsyncGenerator<string | Buffer> {
    for (const { path, now } of unstored) {
      const content = await contentNow(onDisk(root, path), now.mode)
      if (blobOf(content) !== now.blob) throw new Refusal('files-changed')
      await requireRoom(store, content.length)
      yield `${addition(now.blob, now.mode, 'inline')}data ${content.length}\n`
      yield content
    }
  }
  const sideOf = (side: 'now' | 'wanted'): Promise<string> =>
    writeVersions(
      store,
      reversals.map(reversal => [reversal.path, reversal[side]]),
      side === 'wanted' ? emptyFolders : undefined,
    )
  if (unstored.length > 0) await writeTree(store, undefined, contents())
  return { before: await sideOf('now'), after: await sideOf('wanted') }
}
