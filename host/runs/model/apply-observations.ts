/** This file says what is learned of an attempt's session and what that does to the attempt. */
import { type Activity, type Failure, type Progress, sumUsage, type Usage } from '../../contract.ts'
import { claimsDone, hasArrived } from './attempts.ts'
import { isSame } from './changing.ts'
import { failuresIn } from './check-record.ts'
import {
  type Attempt,
  isFinishedFor,
  isGuarded,
  isOverFor,
  NO_PROGRESS,
  type Observation,
  type Run,
  takesReports,
} from './run.ts'

/** This is what is known of an attempt whose session was never read. */
const UNREAD: Observation = {
  progress: { ...NO_PROGRESS, state: 'running' },
  running: true,
  endedWell: false,
  closed: false,
  told: [],
}

/** A run ends where its work ends, so what the user says after that is set apart. */
function withLaterWords(run: Run, attempt: Attempt, seen: Observation): Observation {
  const known = attempt.seen?.told ?? seen.told
  const isLater = (index: number): boolean =>
    index < known.length ? known[index]!.later === true : isOverFor(run, attempt)
  return { ...seen, told: seen.told.map((told, index) => (isLater(index) ? { ...told, later: true } : told)) }
}

/** The log of a checked run does not show which of its turns finished it, so its tokens stay as they were then. */
function endOf(run: Run, { progress, model, usage }: Observation): Partial<Observation> {
  return isGuarded(run, 0) ? { progress, model, usage } : { progress, model }
}

/** Work that takes no reports has none to take back, so its finish is final. */
const isFinal = (run: Run, attempt: Attempt): boolean =>
  isFinishedFor(run, attempt) && !takesReports(run, attempt.position)

export function observed(run: Run, attempt: Attempt, read: Observation, round: number | undefined): Attempt {
  if (!hasArrived(attempt)) return attempt
  const before = attempt.seen
  const seen = withLaterWords(run, attempt, read)
  const changes = isFinishedFor(run, attempt) ? (before?.changes ?? seen.changes) : (seen.changes ?? before?.changes)
  if (before && isFinal(run, attempt)) return { ...attempt, seen: { ...seen, ...endOf(run, before), changes } }

  const check = attempt.check && { ...attempt.check, failures: failuresIn(attempt.check, round ?? attempt.check.round) }
  const { report } = seen.progress
  const isTakenBack = before && report?.status === 'blocked' && !isSame(report, before.progress.report)
  if (!isTakenBack) return { ...attempt, check, seen: { ...seen, changes } }
  const unheld = check && { ...check, held: undefined, upheld: undefined }
  return { ...attempt, marked: false, acknowledged: false, check: unheld, seen: { ...seen, changes } }
}

export function withActivity(run: Run, sessionId: string, activity: Activity | undefined): Run {
  if (isSame(run.activity?.[sessionId], activity)) return run
  return { ...run, activity: { ...run.activity, [sessionId]: activity } }
}

/** Fails an attempt whose session can no longer be read, unless it had reported `done`. What was read there stays. */
export function lost(attempt: Attempt, failure: Failure): Attempt {
  if (!hasArrived(attempt)) return attempt
  const seen = attempt.seen ?? UNREAD
  const hasReported = claimsDone({ ...attempt, check: undefined })
  const ending = hasReported
    ? ({ state: 'done', reason: null } as const)
    : ({ state: 'failed', reason: 'error', failure } as const)
  // A log that did not load may load next time, with more in it.
  const stale = failure.code !== 'session-not-found' && (seen.running || seen.stale)
  return { ...attempt, seen: { ...atRest(seen, ending), stale, stall: undefined, halt: undefined } }
}

/**
 * Updates an attempt when the plugin starts. `isInTurn` is false after a restart of DSH, and may be true if only the
 * plugin reloaded.
 */
export function restarted(attempt: Attempt, isInTurn: boolean): Attempt {
  const { checkpoints, seen = UNREAD } = attempt
  const after = {
    ...attempt,
    ...(checkpoints?.open && { checkpoints: { ...checkpoints, open: { ...checkpoints.open, interrupted: true } } }),
  }
  if (!hasArrived(attempt) || isInTurn || !seen.running) return after
  const wasUnfinished = seen.progress.state === 'running' || seen.progress.reason === 'asking'
  const ending = wasUnfinished ? ({ state: 'failed', reason: 'interrupted' } as const) : {}
  return { ...after, seen: { ...atRest(seen, ending), stale: true } }
}

function atRest(seen: Observation, ending: Partial<Progress>): Observation {
  const worked = { ...seen.progress.worked, since: null }
  return { ...seen, running: false, progress: { ...seen.progress, ...ending, worked } }
}

/** Adds a subagent's tokens to an attempt, unless its session has left the run behind. */
export function delegated(run: Run, attempt: Attempt, usage: Usage): Attempt {
  if (attempt.handoff?.state === 'stalled' || attempt.seen?.closed || isFinal(run, attempt)) return attempt
  return { ...attempt, subagents: sumUsage(attempt.subagents ? [attempt.subagents, usage] : [usage]) }
}
