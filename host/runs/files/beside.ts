/** Runs that share a directory. */
import { sep } from 'node:path'
import type { OtherRun } from '../../contract.ts'
import type { Session } from '../../dsh/port.ts'
import type { Services } from '../../services.ts'
import { refreshed } from '../engine/driver.ts'
import { type Attempt, hasArrived, isBusy, type Run } from '../model/run.ts'

const holds = (outer: string, inner: string): boolean => (inner + sep).startsWith(outer + sep)

const runsIn = (runs: Run[], directory: string): Run[] =>
  runs.filter(({ setup: { location } }) => holds(location.project, directory) || holds(directory, location.project))

function withAttempt(runs: Run[], isSought: (attempt: Attempt) => boolean): OtherRun[] {
  return runs.flatMap(({ ref, title, attempts }) => {
    const attempt = attempts.filter(hasArrived).findLast(isSought)
    return attempt ? { ref, title, sessionId: attempt.sessionId } : []
  })
}

/** A run that a crash cut off is stored as being at work, so those that seem to be are read again. */
export async function atWorkBeside(services: Services, session: Session): Promise<OtherRun[]> {
  const isAtWork = (attempt: Attempt): boolean => attempt.sessionId !== session.id && isBusy(attempt)
  const likely = runsIn(services.runs.list(), session.location().project).filter(run => run.attempts.some(isAtWork))
  return withAttempt(await Promise.all(likely.map(run => refreshed(services, run))), isAtWork)
}

const startsBeforeEnd = (one: Attempt, other: Attempt): boolean =>
  (one.seen?.progress.startedAt ?? Infinity) < (isBusy(other) ? Infinity : (other.seen?.progress.endedAt ?? 0))

/** Those whose changes may be among this run's, since both were under way at once. */
export function overlapping(runs: Run[], { setup, attempts }: Run): OtherRun[] {
  const own = new Set(attempts.map(({ sessionId }) => sessionId))
  return withAttempt(
    runsIn(runs, setup.location.project),
    other =>
      !own.has(other.sessionId) &&
      attempts.some(attempt => startsBeforeEnd(attempt, other) && startsBeforeEnd(other, attempt)),
  )
}
