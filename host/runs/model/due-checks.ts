/** This file works out which check a run owes, beside those that a report sets off. */
import { LIMITS, splitChecks } from '../../contract.ts'
import { claimsDone, currentAttempts, isAtWork, isDone, pendingOf } from './attempts.ts'
import { hasPassed, isCurrent, isExhausted } from './check-record.ts'
import { type Attempt, checkOf, isOver, phaseCount, type Run } from './run.ts'

/** Tells whether the executor has come to rest with a claim that its check has yet to bear out. */
export const awaitsCheck = (attempt: Attempt): boolean =>
  attempt.owesCheck !== undefined &&
  !isDone(attempt) &&
  claimsDone(attempt) &&
  !isAtWork(attempt) &&
  !isExhausted(attempt.check)

/** Nothing follows by itself from a turn that the user stopped. */
export const isCheckDue = (attempt: Attempt): boolean =>
  awaitsCheck(attempt) && attempt.owesCheck === 'due' && !attempt.seen!.stopped && !attempt.seen!.closed

/** Returns the attempt whose changes to the tests are to be looked at now. */
export function unjudgedOf(run: Run): Attempt | undefined {
  // The tests that hold an attempt may be the very ones that it has put back since.
  const isDoneButForTests = (attempt: Attempt): boolean => isDone({ ...attempt, tests: undefined })
  return currentAttempts(run).find(attempt => attempt.tests?.isDue && isDoneButForTests(attempt) && !isAtWork(attempt))
}

/** Tells whether a phase's check passed, on files that others have changed since. */
export const isOutdated = (attempt: Attempt | undefined): boolean =>
  attempt !== undefined && !attempt.marked && hasPassed(attempt.check) && !isCurrent(attempt.check)

export const mayRepeat = ({ check }: Attempt): boolean => (check?.repeats ?? 0) < LIMITS.checkRepeats

/** Returns the separate commands of the check that was last run for an attempt, or else of its phase's own. */
export const commandsOf = (run: Run, { position, check }: Attempt): string[] =>
  splitChecks(checkOf(run, position) ?? check?.last.command ?? '')

export const allCommandsOf = (run: Run): string[] => [
  ...new Set(currentAttempts(run).flatMap(attempt => commandsOf(run, attempt))),
]

export const isAllDone = (run: Run): boolean => {
  const current = currentAttempts(run)
  return current.length === phaseCount(run) && current.every(isDone) && !pendingOf(run)
}

/**
 * Returns the commands that passed for earlier phases and have not run on the final files, since a later phase may have
 * broken what they guard. The last phase's own commands are `covered` if they have passed on these very files.
 */
export function finalCheckOf(run: Run): { commands: string[]; covered: string[] } | undefined {
  const current = currentAttempts(run)
  const last = current.at(-1)
  if (!last || isOver(run) || !isAllDone(run) || last.marked || last.finalCheck) return undefined
  const own = hasPassed(last.check) ? splitChecks(last.check!.last.command) : []
  const passed = current.flatMap(({ check }) => (hasPassed(check) ? splitChecks(check!.last.command) : []))
  const commands = [...new Set(passed)].filter(command => !own.includes(command))
  if (commands.length === 0) return undefined
  return isCurrent(last.check) ? { commands, covered: own } : { commands: [...commands, ...own], covered: [] }
}
