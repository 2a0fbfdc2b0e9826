/** This file describes what checks have said of one attempt. */
import * as v from 'valibot'
import { type CheckResult, hasFailed, LIMITS } from '../../contract.ts'
import { checkResult } from '../../contract/check-result.ts'

export const checkRecord = v.object({
  last: checkResult,
  /** These are the notes of a report of `done` that its check did not let through, and that is therefore in no log. */
  held: v.optional(v.string()),
  /** The user's own run of the check passed, so the attempt is done although no report of that is in its log. */
  upheld: v.optional(v.boolean()),
  /**
   * This is how many reports in a row the check has refused since the user last had a say, which was at the log's seq
   * `round`.
   */
  failures: v.number(),
  round: v.number(),
  /** This is how many reports this command has refused in all. */
  refused: v.optional(v.number()),
})
export type CheckRecord = v.InferOutput<typeof checkRecord>

/** `Gated` is the report that a check is run for. A check that the user runs has none. */
export interface Gated {
  notes: string
  round: number
}

export const isChecking = (check: CheckRecord | undefined): boolean => check?.last.outcome === 'running'
export const holdsReport = (check: CheckRecord | undefined): boolean => check?.held !== undefined && !check.upheld

export const failuresIn = (check: CheckRecord | undefined, round: number): number =>
  check?.round === round ? check.failures : 0

export const isExhausted = (check: CheckRecord | undefined): boolean =>
  holdsReport(check) && check!.failures >= LIMITS.checkFailures

/** Tells whether the executor was told to mend the work and report again. */
export const hasTriesLeft = (check: CheckRecord | undefined): boolean =>
  hasFailed(check?.last) && check!.failures > 0 && !isExhausted(check)

export const hasNotPassed = (check: CheckRecord | undefined): boolean =>
  check !== undefined && check.last.outcome !== 'passed'

/** Updates an attempt's record with a check that has begun or ended. */
export function checked(before: CheckRecord | undefined, last: CheckResult, gated: Gated | undefined): CheckRecord {
  const passed = last.outcome === 'passed'
  const refusedBefore = before?.last.command === last.command ? before?.refused : undefined
  if (gated) {
    const failures = passed ? 0 : failuresIn(before, gated.round) + Number(hasFailed(last))
    const refused = (refusedBefore ?? 0) + Number(hasFailed(last))
    return { last, held: passed ? undefined : gated.notes, failures, round: gated.round, refused }
  }
  // The user has run the check, so the executor's count of failures must not trigger a nudge or the stronger model.
  return { ...before, last, failures: 0, round: -1, refused: refusedBefore }
}

/** A restart stops a running check, and nothing may follow by itself from the failures before it. */
export function cutOff(check: CheckRecord): CheckRecord {
  return { ...check, failures: 0, last: isChecking(check) ? { ...check.last, outcome: 'stopped' } : check.last }
}
