/** What a start of an attempt, or a question to the planner, would send. */
import type { LeftOff } from './check-proposal.ts'
import type { PlanDifference } from './edits.ts'
import type { Failure } from './errors.ts'
import { type PhaseOffer } from './progress.ts'
import { type ModelChoice, type Safeguards } from './requests.ts'
import type { Catalog, Permission, Preview } from './results.ts'

/** Something that the user said to one of the run's executors. */
export interface SaidEarlier {
  id: string
  /** The user said it during the phase with this `Phase.number`. */
  phase: string
  text: string
  /** If the words are an answer, this is the agent's question. */
  question?: string
  /** This many images came with the words. They are not sent on. */
  images: number
  /** The user said it after the run's end, so it is not ticked at first. */
  later?: boolean
  /** The words go into the next attempt's message. */
  ticked: boolean
}

/** The choices for running a plan again. A phase that an earlier run did counts as `done`. */
export interface AgainOffer extends PhaseOffer {
  /** The digest differs once the plan has been edited. */
  planDigest: string
  /**
   * These were the choices for the run before, with each phase given as its line. `sessions` is empty if it had no
   * phases.
   */
  before: Safeguards & { sessions: number[][]; skipped: number[]; starts: number[] }
}

export interface StartPreview extends Pick<
  Preview,
  'parts' | 'chars' | 'tokens' | 'images' | 'directory' | 'obstacle' | 'shown'
> {
  /** This counts the tokens of the whole first request. It is null if the host cannot tell. */
  contextTokens: number | null
  /** The new session gets this title. */
  title: string
  model: ModelChoice
  note: string
  preset: string | null
  permission: Permission | null
  catalog: Catalog
  /** What the user said earlier in the run is listed oldest first. */
  said: SaidEarlier[]
  /** This is the phase's check, or '' for none. */
  check: string
  /** These commands of the plan's were not proposed for the phase. */
  leftOff?: LeftOff[]
  /** The plan's file has another text for this phase than the one that ran. */
  correction?: { path: string; changes: PlanDifference['changes'] }
  /** This offer is made only for `can.runAgain`. */
  again?: AgainOffer
  phased: boolean
  /** The run has this many phases, or would have if it were `phased`. The count is 0 if the plan has none. */
  phases: number
}

export interface AssessmentPreview {
  text: string
  digest: string
  /** This very message has been sent already. */
  sent: boolean
  /** The obstacle is `turn-running` while the planner is busy, `planner-archived`, or why the model cannot be used. */
  obstacle: Failure | null
  /** This model will read the message. */
  model: ModelChoice
  /** This model wrote the plan. For a plan from a file, it is the planner's own model. */
  author: ModelChoice
  /** The planner's session is on this model now. */
  current: ModelChoice
  catalog: Catalog
}
