/** Following a run, and steering one that goes phase by phase. */
import * as v from 'valibot'
import type { CheckResult } from './check-result.ts'
import type { PlanDifference, PlanEdit } from './edits.ts'
import type { Failure } from './errors.ts'
import type { CheckpointGap } from './gaps.ts'
import { type Cursor, type PhaseOffer, type Progress, type RunRef, runRef } from './progress.ts'
import {
  index,
  language,
  modelChoice,
  type ModelChoice,
  name,
  phases,
  type ReviewRef,
  type Safeguards,
  safeguards,
  starts,
} from './requests.ts'
import type { Catalog, Execution, Permission, PlanStatus, Preview, Route } from './results.ts'
import type { PhaseStatus, RunSummary } from './status.ts'
import type { RunUsage } from './usage.ts'

export { runRef, type RunRef }

/** Names one hand-off, so that asking for it twice starts it once. Take it from `Run.can`. */
const slot = v.object({ run: runRef, position: index, attempt: index })
export type Slot = v.InferOutput<typeof slot>

/** The `digest` of the `UndoPreview` on screen, and which of its files that have changed since may be overwritten. */
export const undoConsent = v.object({ digest: name, overwrite: v.optional(v.array(v.string()), []) })

const start = {
  slot,
  /** Absent: as in the phase or run before. */
  model: v.optional(modelChoice),
  note: v.optional(v.string()),
  /** The ids of the `StartPreview.said` that do not go along. Absent: as in the phase before. */
  unticked: v.optional(v.array(name)),
  /** This phase's check from now on, or '' for none. Absent: it stays. */
  check: v.optional(v.string()),
  /** Only for `can.runAgain`. Absent: as in the run before. */
  phased: v.optional(v.boolean()),
  // Only for `can.runAgain`, in place of the division of the run before. See `StartPreview.again`.
  phases,
  starts,
  // Only for `can.runAgain`, which takes none of them from the run before.
  ...safeguards.entries,
  /** Only for a run that never had a first message; any other keeps its language. */
  language,
}

/** `model` is the planner's for this message. Absent: the one that wrote the plan. */
const assessment = { run: runRef, language, question: v.optional(v.string(), ''), model: v.optional(modelChoice) }

const ofRun = v.object({ run: runRef })

export const runRequests = {
  'runs': v.object({ sessionId: name }),
  /** `version` counts from 0. Absent: the latest. */
  'run.plan': v.object({ run: runRef, version: v.optional(index) }),
  /** `undoFirst` gives the message of a `run.start` with `undo`, and `undoFrom` is its `position`. */
  'run.preview': v.object({ ...start, undoFirst: v.optional(v.boolean()), undoFrom: v.optional(index) }),
  'run.start': v.object({
    ...start,
    /** Only for `can.runAgain`. */
    automatic: v.optional(v.boolean()),
    /** Undoes the slot's phase and those after it first. For `can.runAgain`, the run before, from `position` or whole. */
    undo: v.optional(v.object({ ...undoConsent.entries, position: v.optional(index) })),
    /** From the `StartPreview` on screen, if one is. */
    shown: v.optional(v.object({ digest: name, at: v.pipe(index, v.maxValue(8.64e15)) })),
  }),
  'run.automatic': v.object({ run: runRef, on: v.boolean() }),
  'run.markDone': v.object({ slot }),
  'run.end': ofRun,
  // These two, and `can.review`, are about an assessment.
  'run.reviewPreview': v.object(assessment),
  'run.review': v.object({ ...assessment, digest: name }),
}
export type StartRequest = v.InferOutput<(typeof runRequests)['run.start']>
export type AssessmentRequest = v.InferOutput<(typeof runRequests)['run.reviewPreview']>

export interface RunResults {
  /** The Plan tab of any session. */
  'runs': RunsPage
  /** A version of the plan, and how it differs from the one before, if there is one. */
  'run.plan': { plan: string; difference?: PlanDifference }
  /** What `run.start` would send. */
  'run.preview': StartPreview
  /** Starts the next phase, a phase again or the plan again, or retries that. A repeat gives the same result. */
  'run.start': Execution
  /** Switched on after a phase has reported `done`, it starts the next at once. */
  'run.automatic': null
  /** Starts nothing, even when continuing is automatic. */
  'run.markDone': null
  /** No more phases start, and a running one is stopped. */
  'run.end': null
  'run.reviewPreview': AssessmentPreview
  /** Sends that message to the planner, in plan mode, once. */
  'run.review': { sessionId: string }
}

export type Phase = PhaseStatus & PhaseFacts

export interface PhaseFacts extends Omit<Progress, 'state' | 'reason' | 'failure'> {
  /** Without its number. In a run without phases, the plan's. */
  title: string
  /** As the plan numbers it, such as `3`, or `1–2` for two that were joined. */
  number: string
  /** Null until it has started. */
  sessionId: string | null
  /** The sessions of earlier attempts, oldest first. */
  earlier: string[]
  /** For each attempt, oldest first, the version of the plan that it got. */
  versions: number[]
  model: ModelChoice | null
  modelName: string | null
  note: string
  /** The user marked it done. */
  marked: boolean
  /** The command that must pass before a report of `done` counts. */
  check: string | null
  /** The latest check that was run on its latest attempt. */
  lastCheck: CheckResult | null
  /** How many of that attempt's reports its check has refused. */
  refusals: number
  /** Even an automatic run waits after it. */
  pauseAfter: boolean
}

export interface UndoOffers {
  /** By position. */
  phases: {
    /** It can be undone now, with those after it. */
    undo: boolean
    /** Runs it again, after which the later phases are waiting again. For `run.preview` and `run.start`. */
    redo: Slot | null
    /** Why it, or a phase after it, has no checkpoints. */
    gap: CheckpointGap | null
    /** It was undone, and has not started again. */
    undone: boolean
  }[]
  /** The last undo, for as long as it can be undone. `at` is in ms. */
  reinstate: { position: number; at: number } | null
  /** Why the last undo was not carried out. Its files were put back as they were. */
  failure: Failure | null
  /** The files that undoing an undo left alone, and that therefore lack work which counts again. */
  notBroughtBack: string[]
}

/** What the user can do now. `markDone` and `phaseAgain` concern the first phase that is not done, or else the last. */
export interface Offers {
  next: Slot | null
  /** A hand-off that stalled. With a `model` or `note`, `run.start` replaces its message. */
  retry: Slot | null
  phaseAgain: Slot | null
  markDone: Slot | null
  /** The position whose executor `run.continue` sends on. */
  continue: number | null
  /** `run.check`, on any phase that has started. */
  check: boolean
  /** Only on a plan's latest run. Once the new one has started, an unfinished one is ended. */
  runAgain: Slot | null
  automatic: boolean
  /** `run.edit`, for the phases that have not started. */
  edit: boolean
  end: boolean
  review: boolean
}

/** `go-on` leads to the session of the phase that has stopped. The others are offers of the same name. */
export type WayOn = 'continue' | 'retry' | 'go-on' | 'mark-done' | 'redo' | 'end'

/** What a `run.start` of this slot sends, if it names nothing else. */
export interface NextStart {
  slot: Slot
  model: ModelChoice
  modelName: string | null
  note: string
  /** The phase's check, or '' for none. */
  check: string
}

export type Run = RunSummary & RunFacts

export interface RunFacts {
  ref: RunRef
  review: ReviewRef
  title: string
  /** `in-place` also after the native Approve. */
  route: Route
  /** A run without phases has one. */
  phases: Phase[]
  /** The titles of the phases that the user unticked. */
  skipped: string[]
  /** The indices in `skipped` of those that were done before the run. */
  doneBefore: number[]
  /** `paused`: it was on when DSH restarted, and is off until the user switches it on. */
  automatic: 'on' | 'off' | 'paused'
  /** How many phases have started, and so can no longer be edited. */
  started: number
  /** The start that `can.next` or `can.retry` offers. */
  next: NextStart | null
  /** What the user can do about a stop, the likeliest first. It is empty unless the run has stopped. */
  waysOn: WayOn[]
  /** What made each version of the plan after the first, which is version 0. */
  edits: PlanEdit[]
  /** It had phases, but its record is evicted or unreadable. Only its first session is known. */
  forgotten: boolean
  undo: UndoOffers
  usage: RunUsage
  can: Offers
}

export interface RunsPage {
  /** The session's latest plan, unless it has run. */
  plan: (PlanStatus & { plan: string }) | null
  /** Newest first: those of this session's plans, then those of the plan that it received. */
  runs: Run[]
  /** The one that the session carries out. In a planner its latest, unless that is over and an earlier one goes on. */
  own: RunRef | null
  /** `storage-damaged`. */
  storage: Failure | null
  cursor: Cursor
}

/** Something that the user said to one of the run's executors. */
export interface SaidEarlier {
  id: string
  /** The `Phase.number` during which it was said. */
  phase: string
  text: string
  /** The agent's question, for an answer. */
  question?: string
  /** How many came with it. They stay behind. */
  images: number
  /** It goes along. */
  ticked: boolean
}

/** The choices for running a plan again. A phase that an earlier run did counts as `done`. */
export interface AgainOffer extends PhaseOffer {
  /** Differs once the plan has been edited. */
  planDigest: string
  /** What was chosen for the run before, with each phase as its line. No `sessions` if it had no phases. */
  before: Safeguards & { sessions: number[][]; skipped: number[]; starts: number[] }
}

export interface StartPreview extends Pick<
  Preview,
  'parts' | 'chars' | 'tokens' | 'images' | 'directory' | 'obstacle' | 'shown'
> {
  /** The whole first request. Null if the host cannot tell. */
  contextTokens: number | null
  /** The new session's. */
  title: string
  model: ModelChoice
  note: string
  preset: string | null
  permission: Permission | null
  catalog: Catalog
  /** Oldest first. */
  said: SaidEarlier[]
  /** This phase's, or ''. */
  check: string
  /** Only for `can.runAgain`. */
  again?: AgainOffer
  phased: boolean
  /** How many phases it has, or would have if `phased`. 0 if the plan has none. */
  phases: number
}

export interface AssessmentPreview {
  text: string
  digest: string
  /** This very message has been sent already. */
  sent: boolean
  /** `turn-running` while the planner is busy, `planner-archived`, or why the model cannot be used. */
  obstacle: Failure | null
  /** The one that will read it. */
  model: ModelChoice
  /** The one that wrote the plan, or for a plan from a file the planning session's own. */
  author: ModelChoice
  /** The planning session's now. */
  current: ModelChoice
  catalog: Catalog
}
