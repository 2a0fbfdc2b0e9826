import * as v from 'valibot'

/** All that a check printed, as a file in DSH's home. */
const checkLog = v.object({
  id: v.string(),
  path: v.string(),
  /** A command printed more than DSH keeps, so the beginning of its output is lost. */
  truncated: v.boolean(),
})
export type CheckLog = v.InferOutput<typeof checkLog>

export const checkResult = v.object({
  command: v.string(),
  /**
   * `denied` by the sandbox, `missing` is a command that the shell does not find, and `unavailable` means that DSH
   * could not start a shell. `stopped` (by the user, with the turn or by a crash) says nothing about the work.
   */
  outcome: v.picklist(['running', 'passed', 'failed', 'timeout', 'denied', 'missing', 'unavailable', 'stopped']),
  exitCode: v.nullable(v.number()),
  /** What it printed. If that is `cut`, the lines that tell of a failure and the end, with `[…]` for the rest. */
  output: v.string(),
  cut: v.boolean(),
  /** Lines that name a failure were found, so `output` is best read from its beginning. */
  failuresPicked: v.optional(v.boolean()),
  log: v.optional(checkLog),
  /**
   * Of a check with several commands or lines, the one that failed: command `number` of `count`, and its `line` if that
   * is known. Both count from 1. `text` is that line, or else the command.
   */
  culprit: v.optional(
    v.object({ number: v.number(), count: v.number(), line: v.optional(v.number()), text: v.string() }),
  ),
  /** It passed, and its output says that no test was run. */
  noTests: v.optional(v.boolean()),
  /** When it began and how long it took, in ms. */
  at: v.number(),
  ms: v.number(),
})
export type CheckResult = v.InferOutput<typeof checkResult>
