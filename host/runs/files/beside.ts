/** Runs that share a directory. */
import { join, sep } from 'node:path'
import type { OtherRun } from '../../contract.ts'
import type { Session } from '../../dsh/port.ts'
import { hasArrived, isAtWork } from '../model/attempts.ts'
import { type Attempt, isOver, type Run } from '../model/run.ts'

const holds = (outer: string, inner: string): boolean => (inner + sep).startsWith(outer + sep)

const runsIn = (runs: Run[], directory: string): Run[] =>
  runs.filter(({ setup: { location } }) => holds(location.project, directory) || holds(directory, location.project))

function runsWith(runs: Run[], isSought: (attempt: Attempt) => boolean): OtherRun[] {
  return runs.flatMap(({ ref, title, attempts }) => {
    const attempt = attempts.filter(hasArrived).findLast(isSought)
    return attempt ? { ref, title, sessionId: attempt.sessionId } : []
  })
}

/** Returns the runs that are at work in this session's project, in other sessions. */
export function atWorkBeside(runs: Run[], session: Session): OtherRun[] {
  const isBeside = (attempt: Attempt): boolean => attempt.sessionId !== session.id && isAtWork(attempt)
  return runsWith(runsIn(runs, session.location().project), isBeside)
}

/** Returns the unfinished runs of the plan in this file, whose path is absolute. */
export function unfinishedOf(runs: Run[], path: string): OtherRun[] {
  const isOfFile = ({ setup: { planFile, location } }: Run): boolean =>
    planFile !== undefined && join(location.directory, planFile) === path
  return runsWith(
    runs.filter(run => isOfFile(run) && !isOver(run)),
    () => true,
  )
}

const startsBeforeEnd = (one: Attempt, other: Attempt): boolean =>
  (one.seen?.progress.startedAt ?? Infinity) < (isAtWork(other) ? Infinity : (other.seen?.progress.endedAt ?? 0))

/** Returns the runs whose changes may be among this run's, since both were under way at once. */
export function overlapping(runs: Run[], { setup, attempts }: Run): OtherRun[] {
  const own = new Set(attempts.map(({ sessionId }) => sessionId))
  return runsWith(
    runsIn(runs, setup.location.project),
    other =>
      !own.has(other.sessionId) &&
      attempts.some(attempt => startsBeforeEnd(attempt, other) && startsBeforeEnd(other, attempt)),
  )
}
