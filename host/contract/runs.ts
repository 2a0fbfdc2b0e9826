/** Following a run, and steering one that goes phase by phase. */
import * as v from 'valibot'
import type { Doing } from './activity.ts'
import type { LeftOff } from './check-proposal.ts'
import type { CheckResult } from './check-result.ts'
import type { RunCommit } from './commits.ts'
import type { FixesObstacle, LineComment } from './comments.ts'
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
  trials,
} from './requests.ts'
import type { Catalog, Execution, Permission, PlanStatus, Preview, Route } from './results.ts'
import type { PhaseStatus, RunSummary } from './status.ts'
import type { RunUsage } from './usage.ts'
import type { Finding } from './verdict.ts'
import type { TestChange } from './weakening.ts'

export { runRef, type RunRef }

/** A slot names one hand-off, so that asking for it twice starts it once. The browser takes slots from `Run.can`. */
const slot = v.object({ run: runRef, position: index, attempt: index })
export type Slot = v.InferOutput<typeof slot>

export const undoConsent = v.object({
  /** This comes from the `UndoPreview` on screen. */
  digest: name,
  /** These files are taken back although they have a `conflict`. */
  overwrite: v.optional(v.array(v.string()), []),
  /** These files are left alone although they have none. */
  keep: v.optional(v.array(v.string())),
})

const start = {
  slot,
  /** If the model is absent, that of the phase or run before is used. */
  model: v.optional(modelChoice),
  note: v.optional(v.string()),
  /**
   * These ids from `StartPreview.said` are left out of the message. If they are absent, those of the phase before are
   * used.
   */
  unticked: v.optional(v.array(name)),
  /** Words that were said after the run's end go into the message only if this, beside `unticked`, names them. */
  tickedLater: v.optional(v.array(name)),
  /** This command is the phase's check from now on, and '' means none. If it is absent, the check stays. */
  check: v.optional(v.string()),
  /**
   * This says whether a phase that runs again takes its text from the plan's file, if that has changed there. If it is
   * absent, a preview and a start as `shown` do, and any other start is refused.
   */
  followFile: v.optional(v.boolean()),
  /** This applies only to `can.runAgain`. If it is absent, the run before decides. */
  phased: v.optional(v.boolean()),
  // These apply only to `can.runAgain`, and replace the division of the run before. See `StartPreview.again`.
  phases,
  starts,
  // These apply only to `can.runAgain`, which takes none of them from the run before.
  ...safeguards.entries,
  automatic: v.optional(v.boolean()),
  trials,
  /** The language applies only to a run that never had a first message. Any other run keeps its own. */
  language,
}

/** `model` reads this message in the planner's session. If it is absent, the model that wrote the plan does. */
const assessment = { run: runRef, language, question: v.optional(v.string(), ''), model: v.optional(modelChoice) }

const ofRun = v.object({ run: runRef })

export const runRequests = {
  'runs': v.object({ sessionId: name }),
  /** `version` counts from 0. If it is absent, the latest version is meant. */
  'run.plan': v.object({ run: runRef, version: v.optional(index) }),
  /** `undoFirst` gives the message of a `run.start` with `undo`, and `undoFrom` is its `position`. */
  'run.preview': v.object({ ...start, undoFirst: v.optional(v.boolean()), undoFrom: v.optional(index) }),
  'run.start': v.object({
    ...start,
    /**
     * The slot's phase and those after it are undone first. With `can.runAgain`, the run before is undone, from
     * `position` or whole.
     */
    undo: v.optional(v.object({ ...undoConsent.entries, position: v.optional(index) })),
    /** This comes from the `StartPreview` on screen, if there is one. */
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
  /**
   * Switches Continue automatically. If it is switched on after a phase has reported `done`, the next starts at once.
   */
  'run.automatic': null
  /** Marks a phase done. That starts nothing, even when continuing is automatic. */
  'run.markDone': null
  /** No more phases start, and a running one is stopped. */
  'run.end': null
  'run.reviewPreview': AssessmentPreview
  /** Sends the previewed message to the planner, in plan mode, once. */
  'run.review': { sessionId: string }
}

export type Phase = PhaseStatus & PhaseFacts

export interface PhaseFacts extends Omit<Progress, 'state' | 'reason' | 'failure'> {
  /** The title lacks the phase's number. In a run without phases, it is the plan's title. */
  title: string
  /** The number is the plan's own, such as `3`, or `1–2` for two phases that were joined. */
  number: string
  /** The session is null until the phase has started. */
  sessionId: string | null
  /** The sessions of earlier attempts, oldest first. */
  earlier: string[]
  /** For each attempt, oldest first, the version of the plan that it got. */
  versions: number[]
  model: ModelChoice | null
  modelName: string | null
  note: string
  /** The user marked the phase done. */
  marked: boolean
  /** The command that must pass before a report of `done` counts. */
  check: string | null
  /** This is the latest check that was run on the phase's latest attempt. */
  lastCheck: CheckResult | null
  /** The check has refused this many reports of the latest attempt. */
  refusals: number
  /** Only a phase that is done has a finding. During a run, a pass is not `outdated` by the work of later phases. */
  finding: Finding | null
  /** Its check passed, and the files have changed since. During a run, only the last phase that started says so. */
  changedSinceCheck: boolean
  /** Only a phase that is `working` has this. */
  doing: Doing | null
  /** The phase changed these existing tests, or files of its check. The paths are those of its `ChangedFile`s. */
  tests: TestChange[]
  /** **Commit** made these commits of the phase's work, oldest first. */
  commits: RunCommit[]
  /** Even an automatic run waits after this phase. */
  pauseAfter: boolean
  /** Only a phase of fixes has these. It was added to the run for them, and is no part of the plan. */
  comments?: LineComment[]
}

/** The repositories inside the project that an undo does not put back as they were. Each is a folder, with its `/`. */
export interface UnrestoredRepositories {
  /** These turned up during the work, and their `.git` stays. One that can be taken away is among the files instead. */
  staying: string[]
  /** The work deleted, moved or replaced these, or deleted the project's own. Their history does not come back. */
  withoutHistory: string[]
}

export interface UndoOffers {
  /** The phases are listed by position. */
  phases: {
    /** The phase can be undone now, together with those after it. */
    undo: boolean
    /** With this slot, `run.preview` and `run.start` run the phase again. The later phases are then waiting again. */
    redo: Slot | null
    /** The gap says why this phase, or one after it, has no checkpoints. */
    gap: CheckpointGap | null
    /** The phase was undone, and has not started again. */
    undone: boolean
  }[]
  /** The last undo, for as long as it can be undone. `at` is in ms. */
  reinstate: { position: number; at: number; repositories?: UnrestoredRepositories } | null
  /** Each of these wrote files, and what it deleted or overwrote can be brought back. They are listed oldest first. */
  kept: {
    at: number
    position: number
    kind: 'undo' | 'reinstate' | 'bring-back' | 'restore-tests' | 'file'
    /** An undo of one `file` names it. */
    path?: string
  }[]
  /** Why the last undo was not carried out. */
  failure: Failure | null
  /** The files that undoing an undo left alone, and that therefore lack work which counts again. */
  notBroughtBack: string[]
}

/** What the user can do now. `markDone` and `phaseAgain` concern the first phase that is not done, or else the last. */
export interface Offers {
  next: Slot | null
  /** This slot retries a hand-off that stalled. With a `model` or `note`, `run.start` replaces its message. */
  retry: Slot | null
  phaseAgain: Slot | null
  markDone: Slot | null
  /** The position whose executor `run.continue` sends on. */
  continue: number | null
  /** `run.check` is on offer, for any phase that has started. */
  check: boolean
  /** `run.checkAgain` is on offer. */
  checkAgain: boolean
  /** The position for which `run.restoreTests` and `run.acceptTests` are on offer. */
  tests: number | null
  /** Only a plan's latest run offers this. Once the new run has started, this one is ended if it is unfinished. */
  runAgain: Slot | null
  /** Starting this slot adds a phase of fixes for the run's unsent `comments`. */
  fixes: Slot | null
  /** The position for which `run.withdrawFixes` is on offer. */
  withdrawFixes: number | null
  automatic: boolean
  /** `run.edit` is on offer, for the phases that have not started. */
  edit: boolean
  /** `run.commit` is on offer. Only its preview knows whether anything is left to commit. */
  commit: boolean
  end: boolean
  review: boolean
}

/** `go-on` leads to the session of the phase that has stopped. The others are offers of the same name. */
export type WayOn =
  | 'resume'
  | 'raise-limit'
  | 'restore-tests'
  | 'accept-tests'
  | 'check'
  | 'continue'
  | 'retry'
  | 'go-on'
  | 'mark-done'
  | 'redo'
  | 'end'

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
  /** The route is `in-place` after DSH's own Approve too. */
  route: Route
  /** A run without phases has one entry here. */
  phases: Phase[]
  /** The titles of the phases that the user unticked. */
  skipped: string[]
  /** The indices in `skipped` of those that were done before the run. */
  doneBefore: number[]
  /** `paused` means that continuing was on when DSH restarted, and is off until the user switches it on. */
  automatic: 'on' | 'off' | 'paused'
  /** How many phases have started, and so can no longer be edited. */
  started: number
  /** The start that `can.next` or `can.retry` offers. */
  next: NextStart | null
  /** What the user can do about a stop, the likeliest first. It is empty unless the run has stopped. */
  waysOn: WayOn[]
  /** What made each version of the plan after the first, which is version 0. */
  edits: PlanEdit[]
  /** The run had phases, but its record is evicted or unreadable. Only its first session is known. */
  forgotten: boolean
  /** The earlier phases' checks, run as one on the final files. `run.stopCheck` of the last phase stops it. */
  finalCheck: CheckResult | null
  /** The user has made these comments on the changes, and not sent them. They are listed oldest first. */
  comments: LineComment[]
  fixesObstacle: FixesObstacle | null
  undo: UndoOffers
  usage: RunUsage
  can: Offers
}

export interface RunsPage {
  /** The session's latest plan, unless it has run. */
  plan: (PlanStatus & { plan: string }) | null
  /** The runs come newest first: those of this session's plans, and then those of the plan that it received. */
  runs: Run[]
  /**
   * This is the run that the session carries out. For a planner it is the latest, unless that is over and an earlier
   * one goes on.
   */
  own: RunRef | null
  /** The failure is `storage-damaged` if stored runs may be missing. */
  storage: Failure | null
  cursor: Cursor
}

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
