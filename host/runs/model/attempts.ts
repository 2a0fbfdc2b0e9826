/** These functions answer questions about a run's attempts. */
import { type CheckpointGap, type ModelChoice, type RunUsage, sameChoice } from '../../contract.ts'
import { holdsReport, isChecking, type Pass } from './check-record.ts'
import type { Attempt, Handoff, Run } from './run.ts'
import { holdingTests } from './tests-record.ts'
import { usageOf } from './usage.ts'

export const hasArrived = ({ handoff }: Attempt): boolean => !handoff || handoff.state === 'delivered'
export const isSetAside = ({ undone, superseded }: Attempt): boolean => Boolean(undone || superseded)
export const isStarted = (run: Run): boolean => run.attempts.some(hasArrived)
export const modelOf = ({ seen, model }: Attempt): ModelChoice | undefined => seen?.model ?? model
export const usageOfRun = ({ attempts, setup }: Run): RunUsage => usageOf(attempts.filter(hasArrived), setup.tokenLimit)

export const gapIn = ({ checkpoints }: Attempt): CheckpointGap | undefined =>
  checkpoints ? checkpoints.gap : { reason: 'not-taken' }

/** Tells whether any change to the files of this pass would show. If not, only what sessions do is known. */
export const isComparable = (attempt: Attempt, { files, unseen }: Pass): boolean =>
  files?.fingerprint !== undefined && !unseen && !gapIn(attempt)

export const attemptIn = ({ attempts }: Run, id: string): Attempt | undefined =>
  attempts.findLast(({ sessionId }) => sessionId === id)

/**
 * Tells whether the attempt may be changing files now: its message is on its way, its session or a subagent is in a
 * turn, or its check is running. A turn that waits for the user's answer counts, since it goes on at any moment.
 */
export function isAtWork(attempt: Attempt): boolean {
  if (!hasArrived(attempt)) return attempt.handoff!.state === 'starting'
  // An attempt with no observation yet has just started.
  return !attempt.seen || attempt.seen.running || isBeingChecked(attempt)
}

export const isBeingChecked = ({ check, finalCheck }: Attempt): boolean => isChecking(check) || isChecking(finalCheck)

/** A report of `done` stands through whatever its session does next, until a later report takes it back. */
export const claimsDone = ({ seen, check }: Attempt): boolean =>
  check?.upheld === true || seen?.progress.state === 'done' || seen?.progress.report?.status === 'done'

/** The claim counts once its check has passed on the files that the executor left, unless it has weakened that. */
export function isDone(attempt: Attempt): boolean {
  const { marked, check, owesCheck, tests } = attempt
  if (marked) return true
  return claimsDone(attempt) && !holdsReport(check) && !owesCheck && holdingTests(tests).length === 0
}

/** Tells whether the attempt was undone, by an undo that can no longer be undone. */
export const isGoneForGood = ({ undos = [] }: Run, attempt: Attempt): boolean =>
  attempt.undone === true && !undos.some(({ sessionIds }) => sessionIds.includes(attempt.sessionId))

/** The stronger model is for the one phase whose check kept failing, so later phases do not inherit it. */
export function isStronger({ setup: { strongerModel } }: Run, { number, model }: Attempt): boolean {
  return number > 0 && strongerModel !== undefined && model !== undefined && sameChoice(model, strongerModel)
}

/** Tells whether a message of ours could get an unfinished attempt going again. */
export function canBeSentOn(attempt: Attempt): boolean {
  const { closed, progress } = attempt.seen!
  const isLost = progress.failure !== null && progress.failure.code !== 'executor-failed'
  return !isDone(attempt) && !closed && !isLost && progress.reason !== 'archived'
}

/** Returns the attempt whose message has yet to arrive. */
export function pendingOf({ attempts }: Run): (Attempt & { handoff: Handoff }) | undefined {
  const last = attempts.at(-1)
  return last?.handoff && !hasArrived(last) ? { ...last, handoff: last.handoff } : undefined
}

/** Returns the latest attempt of each phase that has started and is not waiting again, by position. */
export function currentAttempts({ attempts }: Run): Attempt[] {
  const current: Attempt[] = []
  for (const attempt of attempts.filter(hasArrived)) if (!isSetAside(attempt)) current[attempt.position] = attempt
  return current
}

/** Returns the attempts whose work an undo from this position takes back. */
export const attemptsFrom = (run: Run, from: number): Attempt[] =>
  run.attempts.filter(attempt => hasArrived(attempt) && !attempt.undone && attempt.position >= from)

/**
 * Tells whether the attempt's record is up to date until its session is next used, so that the session need not be
 * woken.
 */
export function isSettled(run: Run, attempt: Attempt): boolean {
  if (isAtWork(attempt) || attempt.seen!.stale) return false
  return isDone(attempt) || run.endedAt !== undefined || currentAttempts(run)[attempt.position] !== attempt
}

/** Counts how many phases can no longer be edited. A hand-off that stalled counts, since its session may exist. */
export const startedCount = (run: Run): number =>
  Math.max(currentAttempts(run).length, (pendingOf(run)?.position ?? -1) + 1)
