/** Finds which steps an executor, the user or an earlier click has committed already. */
import { fieldsOf } from '../checkpoints/git.ts'
import { isObjectId } from '../checkpoints/refs.ts'
import type { Entries, Entry, Updates } from './entries.ts'
import type { UsersGit } from './git.ts'
import type { Merge } from './merge.ts'
import { allApplied, countHeld } from './replay.ts'
import { resolved } from './standing.ts'
import type { Step } from './steps.ts'

/** Returns what `earlier` has wherever it differs from `head`. */
async function differenceTo(git: UsersGit, head: string, earlier: string): Promise<Updates> {
  const fields = fieldsOf(await git.run(['diff-tree', '-r', '-z', '--no-renames', head, earlier, '--']))
  const updates: Updates = new Map()
  for (let at = 0; at < fields.length; at += 2) {
    const [, mode, , id] = fields[at]!.split(' ')
    updates.set(fields[at + 1]!, Number(mode) === 0 ? undefined : `${mode} ${id}`)
  }
  return updates
}

/** Fills in each step's `headBefore` and `headAfter`. A commit that is unknown, or pruned by now, counts as `head`. */
export async function noteHeads(git: UsersGit, steps: Step[], head: string | null, entries: Entries): Promise<void> {
  const named = new Set(steps.flatMap(({ stretch }) => [stretch.since ?? '', stretch.until ?? '']))
  const earlier = [...named].filter(commit => isObjectId(commit) && commit !== head)
  const differences = new Map<string | undefined, Updates>()
  for (const commit of await resolved(git, earlier)) {
    if (commit && head) differences.set(commit, await differenceTo(git, head, commit))
  }
  function entryIn(commit: string | null | undefined, { path }: Step): Entry | undefined {
    if (commit === null) return undefined
    return differences.get(commit)?.has(path) ? differences.get(commit)!.get(path) : entries.get(path)
  }
  for (const step of steps) {
    step.headBefore = entryIn(step.stretch.since, step)
    step.headAfter = entryIn(step.stretch.until, step)
  }
}

/** Tells whether the file held nothing but what was committed and what these steps did. */
const isUnshared = (steps: Step[]): boolean =>
  steps.every((step, at) => !step.origin && step.was === (at === 0 ? step.headBefore : steps[at - 1]!.is))

/** Returns those of one path's steps that HEAD's `entry` does not hold. */
async function unheld(merge: Merge, steps: Step[], entry: Entry | undefined): Promise<Step[]> {
  // No commit can hold a step that began after HEAD last changed at its path.
  const possible = steps.findLastIndex(({ headBefore }) => headBefore !== entry) + 1
  const [early, late] = [steps.slice(0, possible), steps.slice(possible)]
  const last = early.at(-1)
  // The file was committed in the middle of a stretch, and all that it has gained since is that stretch's.
  if (last && last.headAfter === entry && isUnshared(early)) {
    return last.is === entry ? late : [{ ...last, was: entry }, ...late]
  }
  // An undo notes no HEAD, so those that follow may have come before the commit too.
  const next = late.findIndex(({ stretch }) => stretch.since !== undefined)
  const undos = next < 0 ? late : late.slice(0, next)
  return steps.slice(await countHeld(merge, last ? [...early, ...undos] : [], entry))
}

/** Returns those of one path's steps that are left to commit. HEAD has `entry` there now. */
export async function uncommitted(merge: Merge, steps: Step[], entry: Entry | undefined): Promise<Step[]> {
  const left = await unheld(merge, steps, entry)
  // Steps that cancel out leave no trace in HEAD, as with a file that one phase made and the next removed.
  const fresh = left.findIndex(({ stretch }) => !stretch.hasCommit && !stretch.isUndo)
  for (let count = fresh < 0 ? left.length : fresh; count > 1; count--) {
    const some = left.slice(0, count)
    const outcome = some.some(({ stretch }) => stretch.hasCommit) && (await allApplied(merge, some, entry))
    if (outcome && outcome.entry === entry) return left.slice(count)
  }
  return left
}
