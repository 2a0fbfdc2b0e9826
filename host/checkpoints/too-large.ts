/** Files over the size limit. No checkpoint holds one, and that is a gap only for the work that changed it. */
import { remember } from '../remember.ts'
import type { Pair } from './compare.ts'
import { isAmong } from './listing.ts'
import type { RawPath } from './paths.ts'
import { type Notes, notesOf } from './trees.ts'

const stampsIn = ({ tooLarge = [], tooLargeStamps = [] }: Notes): Map<RawPath, string | undefined> =>
  new Map(tooLarge.map((path, at) => [path, tooLargeStamps[at]]))

/** Those that were made, changed or removed between two checkpoints, and not merely ignored in one of them. */
function changedBetween(was: Notes, is: Notes): RawPath[] {
  const [old, now] = [stampsIn(was), stampsIn(is)]
  return [...new Set([...old.keys(), ...now.keys()])].filter(path => {
    if (old.has(path) && now.has(path)) return now.get(path) === undefined || old.get(path) !== now.get(path)
    return !isAmong(new Set((old.has(path) ? is : was).unseen), path)
  })
}

/** A run is asked about again whenever it changes. A checkpoint's id stands for its notes in any store. */
const REMEMBERED_PAIRS = 1000
const remembered = new Map<string, RawPath[]>()

/** The files that these stretches of work changed, and that are too large before or after. */
export async function tooLargeOver(store: string, pairs: readonly Pair[]): Promise<RawPath[]> {
  const paths: RawPath[] = []
  for (const { before, after } of pairs) {
    if (before === after) continue
    const changed =
      remembered.get(before + after) ??
      changedBetween(...(await Promise.all([notesOf(store, before), notesOf(store, after)])))
    paths.push(...remember(remembered, before + after, changed, REMEMBERED_PAIRS))
  }
  return [...new Set(paths)].sort()
}
