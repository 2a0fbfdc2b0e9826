import * as v from 'valibot'

export const checkResult = v.object({
  command: v.string(),
  /**
   * `denied` by the sandbox, `missing` is a command that the shell does not find, and `unavailable` means that DSH
   * could not start a shell. `stopped` (by the user, with the turn or by a crash) says nothing about the work.
   */
  outcome: v.picklist(['running', 'passed', 'failed', 'timeout', 'denied', 'missing', 'unavailable', 'stopped']),
  exitCode: v.nullable(v.number()),
  /** The end of what it printed, and whether there was more. */
  output: v.string(),
  cut: v.boolean(),
  /** When it began and how long it took, in ms. */
  at: v.number(),
  ms: v.number(),
})
export type CheckResult = v.InferOutput<typeof checkResult>
