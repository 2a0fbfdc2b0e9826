/** What changed between checkpoints. */
import { remember } from '../remember.ts'
import { fieldsOf, git } from './git.ts'
import { isAmong } from './listing.ts'
import { type RawPath, toText } from './paths.ts'
import { UNKEEPABLE } from './present.ts'
import { viewChanges } from './sparse.ts'
import {
  type Checkpoint,
  FILES,
  fromTree,
  isSameVersion,
  notesOf,
  type Version,
  versionsIn,
  writeVersions,
} from './trees.ts'

export interface Pair {
  before: Checkpoint
  after: Checkpoint
}

export const sidesOf = (pairs: readonly Pair[]): Checkpoint[] => pairs.flatMap(({ before, after }) => [before, after])

/** What some stretches of work did to one file. A side is absent where there was no file. */
export interface Edit {
  before?: Version
  after?: Version
  /** Something else changed it between two of them. */
  interleaved?: boolean
}

export interface FileChange {
  /** From the run's directory, with `/`. */
  path: string
  /** `modified` with the same blob on both sides means that only its mode changed. */
  status: 'added' | 'modified' | 'deleted' | 'renamed'
  /** Where a renamed file was. */
  oldPath?: string
  /** Also a text of over 16 MB. It then has no line counts. */
  binary: boolean
  added: number
  deleted: number
  before?: Version
  after?: Version
}

function versionOf(mode: string, blob: string, noted: number | undefined): Version | undefined {
  return Number(mode) === 0 ? undefined : { blob, mode: noted ?? parseInt(mode, 8) }
}

export type Edits = Map<RawPath, Edit>

/** A run is compared again whenever it changes, and most of its spans are small and as they were. */
const REMEMBERED = { pairs: 1000, edits: 100 }
const remembered = new Map<string, Edits>()

/** The result may be shared, and must not be changed. */
export async function editsOf(store: string, pair: Pair): Promise<Edits> {
  if (pair.before === pair.after) return new Map()
  const key = store + pair.before + pair.after
  const edits = remembered.get(key) ?? (await readEdits(store, pair))
  return edits.size > REMEMBERED.edits ? edits : remember(remembered, key, edits, REMEMBERED.pairs)
}

async function readEdits(store: string, { before, after }: Pair): Promise<Edits> {
  const [raw, was, is] = await Promise.all([
    git(store, ['diff-tree', '-r', '-z', before, after, '--', FILES]).then(fieldsOf),
    notesOf(store, before),
    notesOf(store, after),
  ])
  const [oldModes, newModes] = [new Map(was.modes), new Map(is.modes)]
  const [oldUnseen, newUnseen] = [new Set(was.unseen), new Set(is.unseen)]
  const edits = new Map<RawPath, Edit>()
  for (let at = 0; at < raw.length; at += 2) {
    const [oldMode, newMode, oldBlob, newBlob] = raw[at]!.slice(1).split(' ') as [string, string, string, string]
    const path = fromTree(raw[at + 1]!)
    edits.set(path, {
      before: versionOf(oldMode, oldBlob, oldModes.get(path)),
      after: versionOf(newMode, newBlob, newModes.get(path)),
    })
  }
  const chmodded = [...oldModes.keys(), ...newModes.keys()].filter(
    path => !edits.has(path) && oldModes.get(path) !== newModes.get(path),
  )
  if (chmodded.length > 0) {
    const [olds, news] = await Promise.all([versionsIn(store, before), versionsIn(store, after)])
    for (const path of chmodded) edits.set(path, { before: olds.get(path), after: news.get(path) })
  }
  const { come, gone } = await viewChanges(store, was, is)
  // A file that has only come into view, or gone out of it, was neither added nor deleted.
  for (const [path, edit] of edits) {
    if (is.tooLarge?.includes(path)) edit.after = UNKEEPABLE
    if ((!edit.before && isAmong(oldUnseen, path)) || (!edit.after && newUnseen.has(path))) edits.delete(path)
    if ((!edit.before && come.has(path)) || (!edit.after && gone.has(path))) edits.delete(path)
  }
  return edits
}

/** For each file, from before the first of these that changed it to after the last. They come oldest first. */
export function combined(steps: readonly Edits[]): Edits {
  const all: Edits = new Map()
  for (const edits of steps) {
    for (const [path, edit] of edits) {
      const earlier = all.get(path)
      const isBroken = earlier && (earlier.interleaved || !isSameVersion(earlier.after, edit.before))
      const interleaved = edit.interleaved || isBroken
      all.set(path, { before: (earlier ?? edit).before, after: edit.after, interleaved })
    }
  }
  return new Map([...all].filter(([, { before, after }]) => !isSameVersion(before, after)))
}

export async function editsOver(store: string, pairs: readonly Pair[]): Promise<Edits> {
  const steps: Edits[] = []
  for (const pair of pairs) steps.push(await editsOf(store, pair))
  return combined(steps)
}

/** Two checkpoints that hold only these files. */
export async function pairOf(store: string, edits: Map<RawPath, Edit>): Promise<Pair> {
  const sideOf = (side: keyof Pair): Promise<Checkpoint> =>
    writeVersions(
      store,
      [...edits].map(([path, edit]) => [path, edit[side]]),
    )
  return { before: await sideOf('before'), after: await sideOf('after') }
}

function statusOf({ before, after }: Edit): FileChange['status'] {
  if (!before) return 'added'
  return after ? 'modified' : 'deleted'
}

/** Sorted by path. */
export async function changesOver(store: string, pairs: readonly Pair[]): Promise<FileChange[]> {
  const edits = new Map([...(await editsOver(store, pairs))].filter(([, { after }]) => after !== UNKEEPABLE))
  if (edits.size === 0) return []
  const { before, after } = await pairOf(store, edits)
  const fields = fieldsOf(await git(store, ['diff-tree', '-r', '-z', '-M', '--numstat', before, after, '--', FILES]))
  const changes = new Map<RawPath, FileChange>()
  for (const [path, edit] of edits) {
    const sides = { before: edit.before, after: edit.after }
    changes.set(path, { path: toText(path), status: statusOf(edit), binary: false, added: 0, deleted: 0, ...sides })
  }
  for (let at = 0; at < fields.length; at++) {
    const [, added, deleted, named] = /^(\S+)\t(\S+)\t(.*)$/s.exec(fields[at]!)!
    // A rename names its two paths in the next two fields.
    const oldPath = named ? undefined : fromTree(fields[++at]!)
    const change = changes.get(fromTree(named || fields[++at]!))!
    Object.assign(change, added === '-' ? { binary: true } : { added: Number(added), deleted: Number(deleted) })
    if (oldPath === undefined) continue
    Object.assign(change, { status: 'renamed', oldPath: toText(oldPath), before: edits.get(oldPath)!.before })
    changes.delete(oldPath)
  }
  return [...changes.values()].sort((a, b) => (a.path < b.path ? -1 : 1))
}
