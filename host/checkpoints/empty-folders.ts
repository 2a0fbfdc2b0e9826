/** An undo removes the folders that it empties, but not those that were there without the work. */
import type { RawPath } from './paths.ts'
import type { Stretch } from './reversal.ts'
import { type Checkpoint, notesOf } from './trees.ts'

/** Returns the folders that were empty when the work began, and those that somebody else has made during it. */
export async function emptyWithoutWork(store: string, stretches: readonly Stretch[]): Promise<RawPath[]> {
  const emptyIn = async (checkpoint: Checkpoint): Promise<Set<RawPath>> =>
    new Set((await notesOf(store, checkpoint)).emptyFolders)
  const folders = new Set<RawPath>()
  let leftByWork = new Set<RawPath>()
  for (const { before, after } of stretches.filter(one => one.author !== 'others' && one.before !== one.after)) {
    const [was, is] = await Promise.all([emptyIn(before), emptyIn(after)])
    for (const folder of was) if (!leftByWork.has(folder)) folders.add(folder)
    leftByWork = is
  }
  return [...folders]
}
