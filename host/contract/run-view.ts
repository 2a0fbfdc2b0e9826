/** A run as the Plan tab gets it: its phases, and what can be done to it. */
import type { Doing } from './activity.ts'
import type { CheckResult } from './check-result.ts'
import type { RunCommit } from './commits.ts'
import type { FixesObstacle, LineComment } from './comments.ts'
import type { PlanEdit } from './edits.ts'
import type { Failure } from './errors.ts'
import type { CheckpointGap } from './gaps.ts'
import { type Cursor, type Progress, type RunRef, type Slot } from './progress.ts'
import { type ModelChoice, type ReviewRef } from './requests.ts'
import type { PlanStatus, Route } from './results.ts'
import type { PhaseStatus, RunSummary } from './status.ts'
import type { RunUsage } from './usage.ts'
import type { Finding } from './verdict.ts'
import type { TestChange } from './weakening.ts'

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
