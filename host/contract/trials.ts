/** A look at where a start would work, and a trial of its checks there. */
import * as v from 'valibot'
import type { CheckResult } from './check-result.ts'
import { runRef } from './progress.ts'
import { name, reviewRef } from './requests.ts'

/** A plan's first start, with the planner's permission unless it names another, or a run's later one. */
const start = v.union([v.object({ review: reviewRef, permission: v.optional(name) }), v.object({ run: runRef })])
export type ComingStart = v.InferOutput<typeof start>

export const trialRequests = {
  'start.try': v.object({ start, command: v.string() }),
  'start.checkout': v.object({ start }),
}

export interface Trial {
  /** A start that names it in `trials` tells its executor of a failure. */
  id: string
  /** `run.checkLog` has its log for this run, which need not have begun. */
  run: v.InferOutput<typeof runRef>
  result: CheckResult
}

export interface Checkout {
  /** Null if HEAD is detached. */
  branch: string | null
  /** What `git status` lists, with the first few paths. Null if git cannot tell. */
  uncommitted: { count: number; paths: string[] } | null
}

export interface TrialResults {
  /**
   * Runs one command of a check as the start's executor would, and answers when it has ended. It is stopped if the
   * request is dropped, or by the plan's next trial or start.
   */
  'start.try': Trial
  /** Null outside a git repository, and in one that cannot be read. */
  'start.checkout': Checkout | null
}
