/** What a phase did to the tests, or to what its check runs. */
import * as v from 'valibot'

export const testChangeSchema = v.object({
  /** From the check's directory. A file that was moved has its new path. */
  path: v.string(),
  kind: v.picklist(['altered', 'configuration', 'deleted', 'skipped', 'singled-out', 'after-failure']),
  /** The run must wait for the user. */
  holds: v.boolean(),
})

export type TestChange = v.InferOutput<typeof testChangeSchema>
export type TestChangeKind = TestChange['kind']
