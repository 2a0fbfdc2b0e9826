/** All that crosses between host and browser. It pulls in no library, so the client bundle stays small. */
import type { InferInput } from 'valibot'
import type { changesRequests, ChangesResults } from './contract/changes.ts'
import type { checkRequests, CheckResults } from './contract/checks.ts'
import type { commitRequests, CommitResults } from './contract/commits.ts'
import type { commentRequests, CommentResults } from './contract/comments.ts'
import type { CompactionResults, compactionRequests } from './contract/compaction.ts'
import type { editRequests, EditResults } from './contract/edits.ts'
import type { Failure } from './contract/errors.ts'
import type { plansRequests, PlansResults } from './contract/plans.ts'
import type { planRequests } from './contract/requests.ts'
import type { PlanResults } from './contract/results.ts'
import type { revisionRequests, RevisionResults } from './contract/revision.ts'
import type { runRequests, RunResults } from './contract/runs.ts'
import type { trialRequests, TrialResults } from './contract/trials.ts'
import type { undoRequests, UndoResults } from './contract/undo.ts'

export type * from './contract/activity.ts'
export type * from './contract/authors.ts'
export * from './contract/cards.ts'
export type * from './contract/changes.ts'
export * from './contract/check-outcome.ts'
export * from './contract/check-proposal.ts'
export type * from './contract/check-result.ts'
export * from './contract/check-text.ts'
export type * from './contract/checks.ts'
export type * from './contract/commits.ts'
export type * from './contract/comments.ts'
export type * from './contract/compaction.ts'
export type * from './contract/edits.ts'
export * from './contract/errors.ts'
export * from './contract/estimate.ts'
export type * from './contract/found-phase.ts'
export type * from './contract/gaps.ts'
export * from './contract/heading-path.ts'
export * from './contract/limits.ts'
export * from './contract/models.ts'
export type * from './contract/plan-files.ts'
export type * from './contract/plans.ts'
export type * from './contract/progress.ts'
export type * from './contract/requests.ts'
export type * from './contract/results.ts'
export type * from './contract/revision.ts'
export type * from './contract/run-previews.ts'
export type * from './contract/run-view.ts'
export type * from './contract/runs.ts'
export * from './contract/settings.ts'
export type * from './contract/status.ts'
export type * from './contract/trials.ts'
export type * from './contract/undo.ts'
export * from './contract/usage.ts'
export type * from './contract/verdict.ts'
export type * from './contract/weakening.ts'

/** The endpoints are served at `/api/great-plan/<endpoint>`. */
export const CHANNEL = 'great-plan'

/** The oldest release of DSH that Great Plan runs on. */
export const OLDEST_DSH = '0.2.1-rc.2'

type Schemas = typeof planRequests &
  typeof compactionRequests &
  typeof revisionRequests &
  typeof runRequests &
  typeof editRequests &
  typeof checkRequests &
  typeof trialRequests &
  typeof changesRequests &
  typeof commentRequests &
  typeof undoRequests &
  typeof commitRequests &
  typeof plansRequests
export type Endpoint = keyof Schemas
export type RequestOf<E extends Endpoint> = InferInput<Schemas[E]>
export type ResultOf<E extends Endpoint> = (PlanResults &
  CompactionResults &
  RevisionResults &
  RunResults &
  EditResults &
  CheckResults &
  TrialResults &
  ChangesResults &
  CommentResults &
  UndoResults &
  CommitResults &
  PlansResults)[E]

/** The `value` inside DSH's own RPC envelope, whose list of error codes is closed to ours. */
export type Reply<T> = { ok: true; value: T } | { ok: false; failure: Failure }
