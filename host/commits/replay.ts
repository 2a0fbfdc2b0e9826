/** Applies steps to the entries of HEAD or of the index, which need not be what the steps began from. */
import { foldersOf, type RawPath } from '../checkpoints/paths.ts'
import type { Omission } from '../contract.ts'
import { applyUpdates, type Entries, type Entry, type Updates } from './entries.ts'
import type { Merge } from './merge.ts'
import type { Step } from './steps.ts'

type Outcome = { entry: Entry | undefined } | { trouble: Omission }

/** `onto` is what the step meets. A renamed file brings the lines that it had at its old path. */
async function applied(merge: Merge, step: Step, onto: Entry | undefined): Promise<Outcome> {
  const { was } = step.origin ?? step
  if (!step.is || onto === was || onto === step.is) return { entry: step.is }
  if (!onto) return { trouble: 'untracked' }
  const entry = was && (await merge(onto, was, step.is))
  return entry ? { entry } : { trouble: 'overlaps' }
}

/** Returns undefined if one of the steps does not apply. They are all of one path. */
export async function allApplied(
  merge: Merge,
  steps: Step[],
  onto: Entry | undefined,
): Promise<{ entry?: Entry } | undefined> {
  let entry = onto
  for (const step of steps) {
    const outcome = await applied(merge, step, entry)
    if ('trouble' in outcome) return undefined
    entry = outcome.entry
  }
  return { entry }
}

/** Counts how many of one path's steps, from the first on, `entry` has taken in already. */
export async function countHeld(merge: Merge, steps: Step[], entry: Entry | undefined): Promise<number> {
  const exactly = steps.findLastIndex(({ is }) => is === entry) + 1
  if (entry === undefined) return exactly
  for (let count = steps.length; count > exactly; count--) {
    const last = steps[count - 1]!
    if (last.was === last.is || (await allApplied(merge, [last], entry))?.entry !== entry) continue
    // Somebody may have taken a later change and left an earlier one, which then still applies.
    const replayed = await allApplied(merge, steps.slice(0, count), entry)
    return replayed?.entry && replayed.entry !== entry ? exactly : count
  }
  return exactly
}

function inTheWay(entries: Entries, updates: Updates): RawPath[] {
  const folders = new Set([...entries.keys()].flatMap(foldersOf))
  const added = [...updates.keys()].filter(path => entries.has(path))
  return added.filter(path => folders.has(path) || foldersOf(path).some(folder => entries.has(folder)))
}

export interface Replayed {
  entries: Entries
  /** By part, the entries once that part is through. */
  parts: Map<number, Entries>
  /** The entry that each step met, and the one that it left. */
  changes: Map<Step, { from?: Entry; to?: Entry }>
  /** The rest means nothing unless this is empty. */
  troubles: Map<RawPath, Omission>
}

export async function replay(merge: Merge, steps: Step[], start: Entries): Promise<Replayed> {
  const replayed: Replayed = { entries: new Map(start), parts: new Map(), changes: new Map(), troubles: new Map() }
  const { entries, parts, changes, troubles } = replayed
  for (const [{ part }, together] of Map.groupBy(steps, ({ stretch }) => stretch)) {
    const updates: Updates = new Map()
    for (const step of together.filter(({ path }) => !troubles.has(path))) {
      const { path, origin } = step
      const onto = entries.get(path) ?? (origin && (entries.get(origin.path) ?? origin.headBefore))
      const outcome = await applied(merge, step, onto)
      if ('trouble' in outcome) {
        troubles.set(path, outcome.trouble)
        continue
      }
      updates.set(path, outcome.entry)
      changes.set(step, { from: onto, to: outcome.entry })
    }
    applyUpdates(entries, updates)
    for (const path of inTheWay(entries, updates)) troubles.set(path, 'in-the-way')
    parts.set(part, new Map(entries))
  }
  return replayed
}
