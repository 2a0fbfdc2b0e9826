/** This file works out what the user can do to a run. The browser shows these, and the host refuses anything else. */
import type { FixesObstacle, Offers, RunStatus, RunSummary, WayOn } from '../../contract.ts'
import { attemptsFrom, canBeSentOn, currentAttempts, isAtWork, isDone, isStarted, pendingOf } from './attempts.ts'
import { isOverLimit, limitBarsStart } from './bounds.ts'
import { allCommandsOf } from './due-checks.ts'
import { withdrawableIn } from './fixes.ts'
import { hasFixes, isOver, phaseCount, refAfter, type Run, takesReports } from './run.ts'
import { dueSlot, nextSlot, slotOf } from './slots.ts'
import { isWork } from './spans.ts'
import { isStop, type PlacedStatus, statusOf } from './status.ts'

/** Tells whether the run is in the middle of something that must be settled before the user starts anything else. */
export function isInTransit({ state, reason }: RunStatus): boolean {
  return state === 'undoing' || ['starting', 'inspecting', 'uncertain', 'redoing'].includes(reason ?? '')
}

/**
 * Tells whether a run is still its plan's latest. The `later` run takes over as soon as its message may have arrived.
 */
export const isLatest = (later: Run | undefined): boolean =>
  !later || (!isStarted(later) && pendingOf(later)?.handoff.state === 'stalled')

function hasKeptWork(run: Run): boolean {
  const spans = attemptsFrom(run, 0).flatMap(({ checkpoints }) => checkpoints?.spans ?? [])
  return spans.some(span => isWork(span) && span.before !== span.after)
}

export function obstacleToFixes(run: Run, later?: Run): FixesObstacle | null {
  if (run.endedAt !== undefined) return 'ended'
  if (!isLatest(later)) return 'replaced'
  if (!run.finished) return 'unfinished'
  if (limitBarsStart(run)) return 'token-limit'
  return run.undoing || run.attempts.some(isAtWork) || pendingOf(run) ? 'busy' : null
}

/** `later` is the plan's next run, if it has one. */
export function offersOf(run: Run, later?: Run): Offers {
  const status = statusOf(run)
  const pending = pendingOf(run)
  const current = currentAttempts(run)
  const attempt = current.find(other => !isDone(other)) ?? current.at(-1)
  const isOpen = !isOver(run)
  const isIdle = !run.attempts.some(isAtWork)
  const isSteerable = isLatest(later) && !isInTransit(status)
  const isFree = isSteerable && isIdle && status.reason !== 'checking'
  const holdsTests = isFree && status.reason === 'tests-changed'
  const mayRequest = isFree && !limitBarsStart(run)
  const canRedo = mayRequest && run.endedAt === undefined && takesReports(run, attempt?.position ?? 0)
  // A stalled hand-off is redone by Retry. The phase before it is offered for a redo only if that phase is not done.
  const needsRedo = attempt && (!pending || (pending.position !== attempt.position && !isDone(attempt)))
  const hasPhases = run.setup.division !== undefined
  return {
    next: mayRequest && status.reason !== 'file' ? dueSlot(run) : null,
    retry: pending && status.state !== 'undoing' && status.reason !== 'starting' ? slotOf(run, pending) : null,
    phaseAgain: canRedo && needsRedo ? nextSlot(run, attempt.position) : null,
    markDone: isSteerable && isOpen && attempt && !isDone(attempt) && !isAtWork(attempt) ? slotOf(run, attempt) : null,
    continue: mayRequest && isStop(status) && !pending && attempt && canBeSentOn(attempt) ? attempt.position : null,
    check: attempt !== undefined && isIdle && status.state !== 'undoing',
    checkAgain: isFree && run.finished && allCommandsOf(run).length > 0,
    tests: holdsTests ? status.position : null,
    runAgain: isFree && (isStarted(run) || !isOpen) ? { run: refAfter(run.ref), position: 0, attempt: 0 } : null,
    fixes: run.comments?.length && !obstacleToFixes(run, later) ? nextSlot(run, phaseCount(run)) : null,
    withdrawFixes: isFree && isOpen ? (withdrawableIn(run) ?? null) : null,
    automatic: isOpen && hasPhases,
    edit: isOpen && isLatest(later) && hasPhases && !hasFixes(run) && status.state !== 'undoing',
    commit: isIdle && !isInTransit(status) && hasKeptWork(run),
    // Ending the run is also the way out of an undo that cannot be finished.
    end: status.state === 'undoing' ? run.trouble !== undefined : isOpen,
    review: attempt !== undefined && isIdle,
  }
}

/** Tells whether a restart is all that keeps the run from going on. */
export function canResume(run: Run, status: PlacedStatus): boolean {
  const attempt = currentAttempts(run)[status.position]
  if (isOver(run) || isOverLimit(run) || pendingOf(run) || run.attempts.some(isAtWork)) return false
  if (status.reason === 'restarted') return true
  if (!isStop(status) || !attempt || !canBeSentOn(attempt)) return false
  if (status.reason === 'unchecked') return attempt.owesCheck === 'paused' && !attempt.seen!.stopped
  return status.reason === 'interrupted' || (run.automatic === 'paused' && attempt.seen!.stall !== undefined)
}

/** Lists what the user can do about a stop, the likeliest first. A run that has not stopped gets an empty list. */
export function waysOnOf(status: RunSummary, can: Offers): WayOn[] {
  if (status.state === 'undoing') return can.end ? ['end'] : []
  if (!isStop(status)) return []
  const isSessionGone = 'failure' in status && status.failure.code === 'session-not-found'
  const offered: [WayOn, boolean][] = [
    ['resume', status.canResume],
    ['raise-limit', status.reason === 'token-limit'],
    ['restore-tests', can.tests !== null],
    ['accept-tests', can.tests !== null],
    ['check', status.reason === 'unchecked' && can.check && !status.canResume],
    ['continue', can.continue === status.position && can.tests === null && !status.canResume],
    ['retry', can.retry !== null],
    ['go-on', can.retry === null && !isSessionGone && status.reason !== 'token-limit'],
    ['mark-done', can.markDone?.position === status.position && can.tests === null],
    ['redo', can.phaseAgain !== null],
    ['end', can.end],
  ]
  return offered.flatMap(([way, isOffered]) => (isOffered ? way : []))
}
