/** What checks have said of one attempt. Pure. */
import * as v from 'valibot'
import { type CheckResult, hasFailed, LIMITS } from '../../contract.ts'
import { checkResult } from '../../contract/check-result.ts'

export const checking = v.object({
  last: checkResult,
  /** The notes of a report of `done` that its check did not let through, and that is therefore in no log. */
  held: v.optional(v.string()),
  /** The user has run the check since and it passed, so that report counts. */
  upheld: v.optional(v.boolean()),
  /** How many reports in a row it has refused since the user last had a say, which was at the log's seq `round`. */
  failures: v.number(),
  round: v.number(),
  /** How many this command has refused in all. */
  refused: v.optional(v.number()),
})
export type Checking = v.InferOutput<typeof checking>

/** The report that a check is run for. Absent when the user runs it. */
export interface Gated {
  notes: string
  round: number
}

export const isChecking = (check: Checking | undefined): boolean => check?.last.outcome === 'running'
export const holdsReport = (check: Checking | undefined): boolean => check?.held !== undefined && !check.upheld

export const failuresIn = (check: Checking | undefined, round: number): number =>
  check?.round === round ? check.failures : 0

export const isExhausted = (check: Checking | undefined): boolean =>
  holdsReport(check) && check!.failures >= LIMITS.checkFailures

/** Its executor was told to mend the work and report again. */
export const hasTriesLeft = (check: Checking | undefined): boolean =>
  hasFailed(check?.last) && check!.failures > 0 && !isExhausted(check)

export const isInDoubt = (check: Checking | undefined): boolean =>
  check !== undefined && check.last.outcome !== 'passed'

/** Takes in a check that has begun or ended. */
export function checked(before: Checking | undefined, last: CheckResult, gated: Gated | undefined): Checking {
  const passed = last.outcome === 'passed'
  const refusedBefore = before?.last.command === last.command ? before?.refused : undefined
  if (gated) {
    const failures = passed ? 0 : failuresIn(before, gated.round) + Number(hasFailed(last))
    const refused = (refusedBefore ?? 0) + Number(hasFailed(last))
    return { last, held: passed ? undefined : gated.notes, failures, round: gated.round, refused }
  }
  // The user has taken over, so the tries that are left lead to nothing by themselves.
  const byUser = { ...before, last, failures: 0, round: -1, refused: refusedBefore }
  return passed && holdsReport(before) ? { ...byUser, upheld: true } : byUser
}

/** After a restart. Nothing may follow by itself from failures before it. */
export function cutOff(check: Checking): Checking {
  return { ...check, failures: 0, last: isChecking(check) ? { ...check.last, outcome: 'stopped' } : check.last }
}
