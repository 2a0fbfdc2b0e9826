/** This file describes what checks have said of one attempt. */
import * as v from 'valibot'
import { type CheckResult, hasFailed, LIMITS } from '../../contract.ts'
import { checkResult } from '../../contract/check-result.ts'

/**
 * These are the files that a check ran on. The fingerprint differs once any of them does. Where there are no
 * checkpoints it is absent, and any command or edit of a session there counts as a change.
 */
const checkedFiles = v.object({ directory: v.string(), fingerprint: v.optional(v.string()) })
export type CheckedFiles = v.InferOutput<typeof checkedFiles>

/** A pass belongs to its files. One from before passes had files is taken for a pass on earlier ones. */
const pass = {
  last: checkResult,
  files: v.optional(checkedFiles),
  /** The files have changed since. */
  changed: v.optional(v.boolean()),
  /** Checkpoints have been switched off since, so the files are not compared. */
  unseen: v.optional(v.boolean()),
}

export const checkRecord = v.object({
  ...pass,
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
  /** The check failed after the executor's turn, and the executor has yet to hear of it. */
  untold: v.optional(v.boolean()),
  /** The run has repeated the check this many times in a row, because others had changed the files. */
  repeats: v.optional(v.number()),
})
export type CheckRecord = v.InferOutput<typeof checkRecord>

/** The final check runs several phases' checks as one. If it passes, it speaks for all the commands that it `covers`. */
export const finalCheckRecord = v.object({ ...pass, covers: v.array(v.string()) })
export type FinalCheckRecord = v.InferOutput<typeof finalCheckRecord>

export type Pass = Pick<CheckRecord, keyof typeof pass>

/** `Gated` is the claim of being done that a check is run for. A check that the user runs has none. */
export interface Gated {
  notes: string
  round: number
  /** The check runs once the turn is over, so no tool's answer tells the executor how it went. */
  afterTurn?: { wasUpheld: boolean }
}

/** This says why a check runs, and on which files it ended. */
export interface Occasion {
  gated?: Gated
  isRepeat?: boolean
  files?: CheckedFiles
}

export const isChecking = (check: Pass | undefined): boolean => check?.last.outcome === 'running'
export const hasPassed = (check: Pass | undefined): boolean => check?.last.outcome === 'passed'

/** A check that failed has a pass too, for the commands before the one that failed. */
export function passesOf({ check, finalCheck }: { check?: Pass; finalCheck?: Pass }): Pass[] {
  return [check ?? [], finalCheck ?? []].flat().filter(one => hasPassed(one) || hasFailed(one.last))
}

/** Tells whether the check passed on the files as they were last seen. */
export const isCurrent = (check: Pass | undefined): boolean => hasPassed(check) && !!check!.files && !check!.changed

export const holdsReport = (check: CheckRecord | undefined): boolean => check?.held !== undefined && !check.upheld

export const failuresIn = (check: CheckRecord | undefined, round: number): number =>
  check?.round === round ? check.failures : 0

export const isExhausted = (check: CheckRecord | undefined): boolean =>
  holdsReport(check) && check!.failures >= LIMITS.checkFailures

/** Tells whether the executor is to mend the work and try again. */
export const hasTriesLeft = (check: CheckRecord | undefined): boolean =>
  hasFailed(check?.last) && check!.failures > 0 && !isExhausted(check)

export const hasNotPassed = (check: CheckRecord | undefined): boolean => check !== undefined && !hasPassed(check)

function gatedBy(before: CheckRecord | undefined, last: CheckResult, gated: Gated, refused = 0): CheckRecord {
  const { notes, round, afterTurn } = gated
  if (last.outcome === 'passed') {
    const upheld = afterTurn?.wasUpheld && { held: notes, upheld: true }
    return { last, failures: 0, round, refused, ...upheld }
  }
  const failed = Number(hasFailed(last))
  const untold = afterTurn && hasFailed(last)
  return { last, held: notes, failures: failuresIn(before, round) + failed, round, refused: refused + failed, untold }
}

/** Updates an attempt's record with a check that has begun or ended. */
export function checked(before: CheckRecord | undefined, last: CheckResult, occasion: Occasion): CheckRecord {
  const { gated, isRepeat, files } = occasion
  const refused = before?.last.command === last.command ? before?.refused : undefined
  if (gated) return { ...gatedBy(before, last, gated, refused), files }
  const repeats = isRepeat ? (before?.repeats ?? 0) + Number(last.outcome === 'running') : undefined
  // The executor did not ask for this check, so its count of failures must not trigger a nudge or the stronger model.
  return { last, files, held: before?.held, upheld: before?.upheld, failures: 0, round: -1, refused, repeats }
}

/** A restart stops a running check. */
export const cutOff = <T extends Pass>(check: T): T =>
  isChecking(check) ? { ...check, last: { ...check.last, outcome: 'stopped' } } : check
