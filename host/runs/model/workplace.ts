/** This file works out where a run's next attempt starts. An executor may have taken the work into a worktree. */
import type { Setup } from '../../storage/setup.ts'
import { hasArrived } from './attempts.ts'
import { checkoutOf } from './checkouts.ts'
import type { Attempt, Run } from './run.ts'
import { isWork } from './spans.ts'

export interface Workplace {
  directory: string
  /** Some of the run's work is not there, so the run does not go on by itself. */
  doubt?: { reason: 'work-split' | 'work-gone'; elsewhere: string }
}

/** Returns the place in which an attempt's session begins. */
export function locationOf({ setup: { location } }: Run, attempt: Pick<Attempt, 'directory'>): Setup['location'] {
  return { ...location, directory: attempt.directory ?? location.directory }
}

const inForce = ({ attempts }: Run): Attempt[] => attempts.filter(attempt => hasArrived(attempt) && !attempt.undone)

/** Lists the checkouts in which an attempt changed files, the latest last. */
function workedIn(run: Run, { checkpoints }: Attempt): string[] {
  return (checkpoints?.spans ?? []).filter(span => span.hasEdits && isWork(span)).map(span => checkoutOf(run, span))
}

/** Lists the checkouts that an attempt took its work or its session to, without the one in which it began. */
function visitedBy(run: Run, attempt: Attempt): string[] {
  const { spans = [], open } = attempt.checkpoints ?? {}
  const first = spans[0] ?? open
  const all = [attempt.seen?.movedTo ?? [], workedIn(run, attempt)].flat()
  return all.filter(checkout => !first || checkout !== checkoutOf(run, first))
}

/** Lists the directories that the next start depends on, beside the run's own. */
export function otherPlacesOf(run: Run): string[] {
  const last = inForce(run).at(-1)
  return last ? [last.directory ?? [], visitedBy(run, last)].flat() : []
}

export function workplaceOf(run: Run): Workplace {
  const attempts = inForce(run)
  const last = attempts.at(-1)
  const own = run.setup.location.directory
  if (!last) return { directory: own }

  const visited = visitedBy(run, last)
  const latest = workedIn(run, last).at(-1) ?? visited.at(-1)
  const directory = latest !== undefined && visited.includes(latest) ? latest : locationOf(run, last).directory
  const gone = otherPlacesOf(run).filter(place => run.goneCheckouts?.includes(place))
  if (gone.length > 0)
    return {
      directory: gone.includes(directory) ? own : directory,
      doubt: { reason: 'work-gone', elsewhere: gone[0]! },
    }

  const others = attempts.flatMap(attempt => workedIn(run, attempt)).filter(checkout => checkout !== latest)
  const isSplit = visited.length > 0 && others.length > 0
  return isSplit ? { directory, doubt: { reason: 'work-split', elsewhere: others.at(-1)! } } : { directory }
}
