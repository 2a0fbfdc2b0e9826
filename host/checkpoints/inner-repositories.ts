/**
 * Works out what an undo does about the repositories inside a directory. Checkpoints hold their files and a digest of
 * their state, but not their history. So one that the work made can be taken away, and one that it deleted cannot be
 * brought back.
 */
import { lstatSync } from 'node:fs'
import { ARCHIVE } from './archive.ts'
import type { Folders } from './folders.ts'
import { isAmong } from './listing.ts'
import { onDisk, type RawPath } from './paths.ts'
import { versionAt } from './present.ts'
import { stateOf, statesOf } from './repository-state.ts'
import type { Reversal, Stretch } from './reversal.ts'
import { isBefore } from './stamps.ts'
import { type Checkpoint, isSameVersion, type Notes, notesOf, versionsIn } from './trees.ts'

/** Each repository is named by its folder, which ends in `/`. */
export interface InnerRepositories {
  /** Each of these deletes the `.git` of a repository that the work made. */
  removals: Reversal[]
  /** These turned up during the work, and their `.git` cannot be taken away. */
  staying: RawPath[]
  /** The work deleted or replaced these. */
  withoutHistory: RawPath[]
}

/** What the work did to one repository. A state is absent where there was none. */
interface Story {
  before?: string
  after?: string
  /** This is when the first stretch that changed it began, in ms. */
  from?: number
}

/** Returns each stretch with the repositories whose state it changed. */
async function stateChanges(
  store: string,
  root: RawPath,
  stretches: readonly Stretch[],
): Promise<[Stretch, Map<RawPath, Story>][]> {
  const known = new Map<Checkpoint, Map<RawPath, string>>()
  async function statesIn(checkpoint: Checkpoint): Promise<Map<RawPath, string>> {
    if (!known.has(checkpoint)) known.set(checkpoint, new Map((await notesOf(store, checkpoint)).repositories))
    return known.get(checkpoint)!
  }
  const all: [Stretch, Map<RawPath, Story>][] = []
  for (const stretch of stretches.filter(({ before, after, unclosed }) => before !== after || unclosed)) {
    const was = await statesIn(stretch.before)
    const is = stretch.unclosed ? new Map(statesOf(root, [...was.keys()])) : await statesIn(stretch.after)
    const changed = [...was.keys(), ...is.keys()].filter(folder => was.get(folder) !== is.get(folder))
    const storyOf = (folder: RawPath): Story => ({ before: was.get(folder), after: is.get(folder), from: stretch.from })
    all.push([stretch, new Map(changed.map(folder => [folder, storyOf(folder)]))])
  }
  return all
}

/** A repository that was moved here keeps its age, also from another disk, in files that git seldom writes. */
function isOlderThan(root: RawPath, folder: RawPath, moment: number): boolean {
  const dotGit = lstatSync(onDisk(root, `${folder}.git`))
  const files = (dotGit.isDirectory() ? ['description', 'config'] : []).map(name =>
    lstatSync(onDisk(root, `${folder}.git/${name}`), { throwIfNoEntry: false }),
  )
  const times = [dotGit.birthtimeMs || Infinity, ...[dotGit, ...files].map(stats => stats?.mtimeMs ?? Infinity)]
  return isBefore(Math.min(...times), moment)
}

/** Whether a file in `folder` was added, changed or deleted after this checkpoint. */
async function differsFrom(
  store: string,
  folders: Folders,
  folder: RawPath,
  { checkpoint, notes, maxBytes }: { checkpoint: Checkpoint; notes: Notes; maxBytes: number },
): Promise<boolean> {
  const held = new Map([...(await versionsIn(store, checkpoint))].filter(([path]) => path.startsWith(folder)))
  const unseen = new Set(notes.unseen)
  const isPassedOver = (path: RawPath): boolean => path.endsWith('/.git/') || isAmong(unseen, path)
  if (folders.filesIn(folder.slice(0, -1), isPassedOver).some(path => !held.has(path))) return true
  for (const [path, version] of held) if (!isSameVersion(version, await versionAt(folders, path, maxBytes))) return true
  return false
}

/** `reversals` are those of the files, and `byOthers` the files that others changed during the work. */
export async function innerRepositories(
  store: string,
  folders: Folders,
  stretches: readonly Stretch[],
  { reversals, byOthers, maxBytes }: { reversals: Reversal[]; byOthers: RawPath[]; maxBytes: number },
): Promise<InnerRepositories> {
  const changes = await stateChanges(store, folders.root, stretches)
  const stories = new Map<RawPath, Story & { interleaved?: boolean }>()
  for (const [folder, story] of changes.flatMap(([{ author }, own]) => (author === 'others' ? [] : [...own]))) {
    const earlier = stories.get(folder)
    const interleaved = earlier && (earlier.interleaved || earlier.after !== story.before)
    stories.set(folder, { ...(earlier ?? story), after: story.after, interleaved })
  }
  const found: InnerRepositories = { removals: [], staying: [], withoutHistory: [] }
  if (stories.size === 0) return found
  const checkpoint = stretches.at(-1)!.after
  const last = { checkpoint, notes: await notesOf(store, checkpoint), maxBytes }

  async function conflictOf(folder: RawPath, isAsLeft: boolean): Promise<Reversal['conflict']> {
    const isChangedBy = (author: Stretch['author']): boolean =>
      changes.some(([stretch, own]) => stretch.author === author && own.has(folder))
    if (isChangedBy('others') || byOthers.some(path => path.startsWith(folder))) return 'both'
    if (!isAsLeft || (await differsFrom(store, folders, folder, last))) return 'changed'
    if (isChangedBy('later')) return 'later'
    if (isChangedBy('unsure')) return 'unsure'
    const inside = [...reversals, ...found.removals].find(({ path, conflict }) => conflict && path.startsWith(folder))
    return inside?.conflict === 'blocked' ? 'changed' : (inside?.conflict ?? null)
  }

  // The innermost come first, since one that stays keeps those around it.
  for (const folder of [...stories.keys()].sort().reverse()) {
    const { before, after, from, interleaved } = stories.get(folder)!
    const path = `${folder}.git`
    const state = folders.entryAt(path) && stateOf(folders.root, folder)
    if (state === before) continue
    const isOld = state !== undefined && from !== undefined && isOlderThan(folders.root, folder, from)
    if (before !== undefined) {
      if (!isOld) found.withoutHistory.unshift(folder)
      continue
    }
    // A submodule keeps its history in the `.git` of the repository around it, and a worktree in that of its own.
    const isReliedOn =
      [...last.notes.submodules, ...found.staying].some(inner => inner.startsWith(folder)) ||
      folders.entryAt(`${path}/worktrees`) !== undefined
    const now = isOld || isReliedOn ? undefined : await versionAt(folders, path, maxBytes)
    if (now?.mode !== ARCHIVE) found.staying.unshift(folder)
    else found.removals.push({ path, now, conflict: await conflictOf(folder, state === after && !interleaved) })
  }
  return found
}

/** A repository stays with any file of its own that is not `chosen`, unless the user was warned of that and chose it. */
export function withoutStranding(reversals: Reversal[], chosen: Reversal[]): Reversal[] {
  const taken = new Set(chosen)
  const left = reversals.filter(one => !taken.has(one))
  return chosen.filter(({ path, now, conflict }) => {
    const folder = path.slice(0, -'.git'.length)
    return now?.mode !== ARCHIVE || conflict !== null || !left.some(other => other.path.startsWith(folder))
  })
}
