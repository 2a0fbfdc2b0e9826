/** Following a run, and steering one that goes phase by phase. */
import * as v from 'valibot'
import type { Failure } from './errors.ts'
import { language, type ModelChoice, modelChoice, name, type ReviewRef } from './requests.ts'
import type { Catalog, Execution, Permission, PlanStatus, Preview, Route } from './results.ts'

const index = v.pipe(v.number(), v.safeInteger(), v.minValue(0))

/** The planner, the plan's place in its log, and which of the plan's runs this is, from 0. */
const runRef = v.object({ sessionId: name, planSeq: index, number: index })
export type RunRef = v.InferOutput<typeof runRef>

/** Names one hand-off, so that asking for it twice starts it once. Take it from `Run.can`. */
const slot = v.object({ run: runRef, position: index, attempt: index })
export type Slot = v.InferOutput<typeof slot>

/** Where a reader stands in the changes to some sessions' runs. Pass it back as it came. */
const cursor = v.object({ boot: name, at: index, sessions: v.pipe(v.array(name), v.maxLength(1000)) })
export type Cursor = v.InferOutput<typeof cursor>

const start = {
  slot,
  /** Absent: as in the phase or run before. */
  model: v.optional(modelChoice),
  note: v.optional(v.string()),
  /** Only for `can.runAgain`. Absent: as in the run before. */
  phased: v.optional(v.boolean()),
  /** Only for a run that never had a first message; any other keeps its language. */
  language,
}

const ofRun = v.object({ run: runRef })

export const runRequests = {
  'runs': v.object({ sessionId: name }),
  'runs.watch': v.object({ cursor }),
  'run.plan': ofRun,
  'run.files': ofRun,
  'run.preview': v.object(start),
  'run.start': v.object({
    ...start,
    /** Only for `can.runAgain`. */
    automatic: v.optional(v.boolean(), false),
    /** From the `StartPreview` on screen, if one is. */
    shown: v.optional(v.object({ digest: name, at: v.pipe(index, v.maxValue(8.64e15)) })),
  }),
  'run.automatic': v.object({ run: runRef, on: v.boolean() }),
  'run.markDone': v.object({ slot }),
  'run.end': ofRun,
  'run.reviewPreview': v.object({ run: runRef, language }),
  'run.review': v.object({ run: runRef, language, digest: name }),
}
export type StartRequest = v.InferOutput<(typeof runRequests)['run.start']>

export interface RunResults {
  /** The Plan tab of any session. */
  'runs': RunsPage
  /**
   * Held until something behind the cursor changes, or for `LIMITS.watchSeconds`. If `changed`, fetch `status`, `runs` and
   * `run.files` again. Then watch from the new cursor. A browser has six connections to a host for all its tabs, so
   * hold one for a page, and only while the page is visible.
   */
  'runs.watch': { changed: boolean; cursor: Cursor }
  /** The plan as it ran. It never changes. */
  'run.plan': { plan: string }
  'run.files': FileLists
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
  'run.reviewPreview': ReviewPreview
  /** Sends that message to the planner, in plan mode, once. */
  'run.review': { sessionId: string }
}

export type PhaseState = 'waiting' | 'running' | 'needs-you' | 'done' | 'blocked' | 'failed'

export type Reason =
  /** `needs-you`: the turn is held by a question, a permission request or a review. */
  | 'asking'
  /** `needs-you`: the user stopped the turn. */
  | 'stopped'
  /** `needs-you`: the turn ended without `finish_phase`, or in a run without phases, with to-dos left. */
  | 'no-report'
  /** `failed`: DSH stopped in mid-turn. */
  | 'interrupted'
  /** `failed`: `failure` says more. Its code is `executor-failed`, `session-not-found`, or why the hand-off stalled. */
  | 'error'

/** The tool with which a phase's executor reports, and its arguments. */
export const FINISH_PHASE = 'finish_phase'
export const report = v.object({ status: v.picklist(['done', 'blocked']), notes: v.string() })
export type Report = v.InferOutput<typeof report>

/** A phase as its executor knows it. `brief` is what it was told of its part. */
export const ownPhase = v.object({ position: v.number(), count: v.number(), title: v.string(), brief: v.string() })
export type OwnPhase = v.InferOutput<typeof ownPhase>

/** What an executor's log says. */
export interface Progress {
  state: Exclude<PhaseState, 'waiting'>
  reason: Reason | null
  failure: Failure | null
  /** In ms. `endedAt` is null during a turn. */
  startedAt: number | null
  endedAt: number | null
  /** `current` is the one in progress. */
  todos: { done: number; total: number; current: string | null } | null
  report: Report | null
  /** The last answer, if there is no report. */
  answer: string | null
}

export interface Phase extends Omit<Progress, 'state'> {
  state: PhaseState
  /** Without its number. In a run without phases, the plan's. */
  title: string
  /** Null until it has started. */
  sessionId: string | null
  /** The sessions of earlier attempts, oldest first. */
  earlier: string[]
  model: ModelChoice | null
  modelName: string | null
  note: string
  /** The user marked it done. */
  marked: boolean
}

export interface RunSummary {
  /** The current phase's, but `waiting` between two phases, and `done` only after the last. */
  state: PhaseState | 'ended'
  /** The current phase, from 0. When `waiting`, the one that is next. */
  position: number
  count: number
  phased: boolean
}

export interface Run extends RunSummary {
  ref: RunRef
  review: ReviewRef
  title: string
  /** `in-place` also after the native Approve. */
  route: Route
  /** A run without phases has one. */
  phases: Phase[]
  /** The titles of the phases that the user unticked. */
  skipped: string[]
  /** `paused`: it was on when DSH restarted, and is off until the user switches it on. */
  automatic: 'on' | 'off' | 'paused'
  /** Why the next phase did not start by itself. */
  failure: Failure | null
  /** It had phases, but its record is evicted or unreadable. Only its first session is known. */
  forgotten: boolean
  /** What the user can do now. `markDone` and `phaseAgain` concern the last phase that started. */
  can: {
    next: Slot | null
    /** A hand-off that stalled. With a `model` or `note`, `run.start` replaces its message. */
    retry: Slot | null
    phaseAgain: Slot | null
    markDone: Slot | null
    /** Only on a plan's latest run. It ends that run. */
    runAgain: Slot | null
    automatic: boolean
    end: boolean
    review: boolean
  }
}

export interface RunsPage {
  /** The session's latest plan, unless it has run. */
  plan: (PlanStatus & { plan: string }) | null
  /** Newest first: those of this session's plans, then those of the plan that it received. */
  runs: Run[]
  /** `storage-damaged`. */
  storage: Failure | null
  cursor: Cursor
}

export interface ChangedFile {
  /** Relative to the run's directory, if it lies within. */
  path: string
  /** Lines, summed over all turns and phases. */
  added: number
  deleted: number
}

export interface FileLists {
  asPlanned: ChangedFile[]
  unplanned: ChangedFile[]
  /** As the plan names them. */
  unchanged: string[]
  /** For some or all of the run only file-tool edits could be seen, so what the shell changed may be missing. */
  fileToolsOnly: boolean
  /** Changed files that DSH counted but did not list. */
  unlisted: number
}

export interface StartPreview extends Pick<
  Preview,
  'parts' | 'chars' | 'tokens' | 'images' | 'directory' | 'obstacle' | 'shown'
> {
  /** The new session's. */
  title: string
  model: ModelChoice
  note: string
  preset: string | null
  permission: Permission | null
  catalog: Catalog
  phased: boolean
  /** How many phases it has, or would have if `phased`. 0 if the plan has none. */
  phases: number
}

export interface ReviewPreview {
  text: string
  digest: string
  /** This very message has been sent already. */
  sent: boolean
  /** `turn-running` while the planner is busy. */
  obstacle: Failure | null
}

/** `Status.run`: the run that this session carries out, or else its latest. */
export interface RunStatus extends RunSummary {
  /** In a phase's executor: which phase is its own, from 0. */
  own: number | null
  cursor: Cursor
}

/** `Preview.phases`. */
export interface PhaseOffer {
  /** The plan's phases: two or more, or none. Titles are as the plan has them. */
  found: { title: string; line: number }[]
  /** Why the plan cannot run phase by phase here: `unsupported-host` or `storage-damaged`. */
  obstacle: Failure | null
}
