/** This file describes what is known of an attempt's changes to the tests, and to the files of its check. */
import * as v from 'valibot'
import type { TestChange } from '../../contract.ts'
import { testChangeSchema } from '../../contract/weakening.ts'

export const testsRecord = v.object({
  /** The executor has acted since the changes were last looked at. */
  isDue: v.optional(v.boolean()),
  /** This is the checkpoint after the first check that failed, until the work has been found sound. */
  failedAt: v.optional(v.object({ directory: v.string(), checkpoint: v.string(), at: v.number() })),
  changes: v.optional(v.array(testChangeSchema)),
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
