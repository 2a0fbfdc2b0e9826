/** This file describes what is known of an attempt's changes to the tests, and to the files of its check. */
import * as v from 'valibot'
import type { TestChange } from '../../contract.ts'
import { testChangeSchema } from '../../contract/weakening.ts'

const failure = v.object({ directory: v.string(), checkpoint: v.string(), at: v.number() })
export type Failure = v.InferOutput<typeof failure>

/** The file changed between these checkpoints: that of a failed check, and the last of the phase's work. */
const lateChange = v.object({ path: v.string(), directory: v.string(), before: v.string(), after: v.string() })
export type LateChange = v.InferOutput<typeof lateChange>

export const testsRecord = v.object({
  /** The executor has acted since the changes were last looked at. */
  isDue: v.optional(v.boolean()),
  /** This is the checkpoint after the first check that failed, until the work has been found sound. */
  failedAt: v.optional(failure),
  /** These are the checkpoints after the checks that failed since. */
  failedAgain: v.optional(v.array(failure)),
  changes: v.optional(v.array(testChangeSchema)),
  /** These are the `changes` that were made after a failed check. They stay once the user has accepted them. */
  afterFailure: v.optional(v.array(lateChange)),
  /** Some of the work has no checkpoints, or they could not be read. */
  unseen: v.optional(v.boolean()),
  /** The user has accepted these changes, so they do not hold the phase again. */
  accepted: v.optional(v.array(testChangeSchema)),
  /** The user has put these files back, and the executor has yet to hear of it. */
  restored: v.optional(v.array(v.string())),
  /** The user has undone the changes to these files since `changes` was worked out. */
  takenBack: v.optional(v.array(v.string())),
})
export type TestsRecord = v.InferOutput<typeof testsRecord>

/** Returns the changes, of which only those hold that the user has not accepted. */
export function testChangesOf({ changes = [], accepted = [], takenBack = [] }: TestsRecord = {}): TestChange[] {
  const isAccepted = ({ path, kind }: TestChange): boolean =>
    accepted.some(one => one.path === path && one.kind === kind)
  return changes
    .filter(({ path }) => !takenBack.includes(path))
    .map(change => (isAccepted(change) ? { ...change, holds: false } : change))
}

export const holdingTests = (tests: TestsRecord | undefined): TestChange[] =>
  testChangesOf(tests).filter(({ holds }) => holds)

/** Lists the failed checks, oldest first. */
export const failuresOf = ({ failedAt, failedAgain = [] }: TestsRecord = {}): Failure[] =>
  failedAt ? [failedAt, ...failedAgain] : []

export function withFailure(tests: TestsRecord | undefined, failed: Failure): TestsRecord {
  const [failedAt = failed, ...again] = failuresOf(tests)
  const isKnown = [failedAt, ...again].some(({ checkpoint }) => checkpoint === failed.checkpoint)
  return { ...tests, failedAt, ...(!isKnown && { failedAgain: [...again, failed] }) }
}

export const withoutFailures = (tests: TestsRecord): TestsRecord => ({
  ...tests,
  failedAt: undefined,
  failedAgain: undefined,
})

/** Returns the changes after a failed check that are still listed. */
export function lateChangesOf(tests: TestsRecord = {}): LateChange[] {
  const listed = new Set(testChangesOf(tests).map(({ path }) => path))
  return tests.afterFailure?.filter(({ path }) => listed.has(path)) ?? []
}
