/** The list of all runs, and how a browser hears of changes. */
import * as v from 'valibot'
import type { Failure } from './errors.ts'
import type { Cursor, Progress } from './progress.ts'
import { index, name, tokenLimit } from './requests.ts'
import { runRef, type RunRef } from './progress.ts'
import type { RunSummary } from './status.ts'

export const plansRequests = {
  'plans': v.object({}),
  'plans.watch': v.object({ after: v.optional(v.object({ boot: name, at: index })) }),
  'run.limit': v.object({ run: runRef, tokens: v.nullable(tokenLimit) }),
}

export interface PlansResults {
  /** Every stored run. It wakes no session. */
  'plans': PlansPage
  /**
   * Held until anything changes `after` an earlier answer, or for `LIMITS.watchSeconds`. Each answer stands alone, so
   * one window can ask for all the windows of a browser.
   */
  'plans.watch': News
  /** Sets or removes a run's token limit. A run that the old one held goes on at once. */
  'run.limit': null
}

export type ListedRun = RunSummary & ListedFacts

export interface ListedFacts {
  ref: RunRef
  title: string
  /** The session whose Plan tab shows it: the planner, or if that is archived an executor. */
  sessionId: string
  project: string
  /** It waits because of what the user did: they stopped, undid or marked a phase. That is no news to them. */
  byUser: boolean
  /** How many of its phases. */
  done: number
  /** The phases as the plan has them: joined ones count singly, and those that were done before the run are done. */
  inPlan: { done: number; leftOut: number; count: number }
  /** How many have started, over all its phases. */
  attempts: number
  /** When an executor last started or stopped, in ms. */
  activeAt: number | null
  startedAt: number | null
  worked: Progress['worked']
  /** If not `complete`, the run used at least so many. */
  tokens: { total: number; complete: boolean }
}

export interface PlansPage {
  /** Those that need the user, then those that are running, then the rest. The most recent of each come first. */
  runs: ListedRun[]
  /** `storage-damaged`. */
  storage: Failure | null
  cursor: Cursor
}

export interface News {
  boot: string
  at: number
  /** When each session that changed after `since` last did. What changed before that is not told. */
  changes: Record<string, number>
  since: number
  /** The runs that need the user, and those that finished within the last day. */
  notable: ListedRun[]
}
