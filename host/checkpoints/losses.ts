/** Works out what is left of some checkpoints in a store that has lost objects. */
import { editsOf, type Pair } from './compare.ts'
import type { RawPath } from './paths.ts'
import { objectsOf } from './space.ts'
import { type Checkpoint, notesOf, removal, versionsIn, writeTree } from './trees.ts'

/** With `unclosed`, any file of `before` may be needed, since nothing says which ones changed. */
export type NeededPair = Pair & { unclosed?: boolean }

export async function areWhole(store: string, checkpoints: Checkpoint[]): Promise<boolean> {
  return (await objectsOf(store, checkpoints)).missing.size === 0
}

/** The checkpoint as if it had never held these files. */
async function without(store: string, checkpoint: Checkpoint, paths: RawPath[]): Promise<Checkpoint> {
  const notes = await notesOf(store, checkpoint)
  return writeTree(store, checkpoint, paths.map(removal), () => ({
    ...notes,
    modes: notes.modes.filter(([path]) => !paths.includes(path)),
    unseen: [...notes.unseen, ...paths],
  }))
}

/**
 * Returns the same pair if nothing that it needs is lost. A lost file costs only itself, and gives a pair without it.
 * If the list of a checkpoint's files is lost, nothing is left.
 */
export async function remainsOf(store: string, pair: NeededPair): Promise<Pair | undefined> {
  const { before, after, unclosed } = pair
  const { missing } = await objectsOf(store, [before, after])
  if (missing.size === 0) return pair
  const listed = await Promise.all([versionsIn(store, before), versionsIn(store, after), editsOf(store, pair)]).catch(
    // A failure of the system, or a missing git, says nothing about the checkpoints.
    (error: Error) => (error.message.startsWith('git: ') ? undefined : Promise.reject(error)),
  )
  if (!listed) return undefined
  const [was, is, edits] = listed
  const isLost = (path: RawPath): boolean => [was, is].some(side => missing.has(side.get(path)?.blob ?? ''))
  const lost = [...(unclosed ? was : edits).keys()].filter(isLost)
  if (lost.length === 0) return pair
  return { before: await without(store, before, lost), after: await without(store, after, lost) }
}
