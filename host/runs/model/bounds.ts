/** This file says when an executor must stop, and when it has given up. */
import { isPastLimit, LIMITS } from '../../contract.ts'
import type { Halt } from '../../dsh/port.ts'
import { usageOfRun } from './attempts.ts'
import { holdsReport, isExhausted } from './check-record.ts'
import { type Attempt, isOverFor, type Run } from './run.ts'

/** After this many failed checks, an executor that ends its turn with no report has given up. */
const FAILURES_BEFORE_PROSE = 2

/** A start reopens a finished run, whose limit then holds again. */
export const limitBarsStart = (run: Run): boolean => run.endedAt === undefined && isPastLimit(usageOfRun(run))

export const isOverLimit = (run: Run): boolean => !run.finished && limitBarsStart(run)

/** Tells whether what is done in the attempt's session is still the run's doing. */
export const isBound = (run: Run, attempt: Attempt): boolean =>
  !isOverFor(run, attempt) && attempt.handoff?.state !== 'stalled' && !attempt.seen?.closed

/** Says why an agent of the run may make no further request. It has made its last call `repeats` times in a row. */
export function haltFor(run: Run, repeats: number): Halt | undefined {
  if (isOverLimit(run)) return 'token-limit'
  return run.automatic === 'on' && repeats >= LIMITS.repeatedCalls ? 'repeating' : undefined
}

/** Tells whether an unfinished attempt that has come to rest will not get there without a stronger model or the user. */
export function hasGivenUp(run: Run, { check, seen }: Attempt): boolean {
  const { progress, halt } = seen!
  // A restart has paused the run, and has cleared the count of failures.
  if (halt === 'repeating') return run.automatic === 'on'
  if (!isExhausted(check))
    return holdsReport(check) && check!.failures >= FAILURES_BEFORE_PROSE && progress.reason === 'no-report'
  return halt !== undefined || progress.state === 'done' || ['no-report', 'error'].includes(progress.reason ?? '')
}
