/** How far a run has got. */
import * as v from 'valibot'
import type { CheckProposal } from './check-proposal.ts'
import type { Failure } from './errors.ts'
import { index, name } from './requests.ts'
import type { FoundPhase } from './found-phase.ts'
import type { RunSummary } from './status.ts'

/** The planner, the plan's place in its log, and which of the plan's runs this is, from 0. */
export const runRef = v.object({ sessionId: name, planSeq: index, number: index })
export type RunRef = v.InferOutput<typeof runRef>

/** A slot names one hand-off, so that asking for it twice starts it once. The browser takes slots from `Run.can`. */
export const slot = v.object({ run: runRef, position: index, attempt: index })
export type Slot = v.InferOutput<typeof slot>

/** Another run in the same directory. */
export interface OtherRun {
  ref: RunRef
  title: string
  /** This session is the other run's executor that is at work, or was at the same time. */
  sessionId: string
}

/** Where a reader stands in the changes to some sessions' runs. `News` tells whether it has fallen behind. */
export interface Cursor {
  boot: string
  at: number
  sessions: string[]
}

/** Why an executor's log has stopped short. A status adds what the log cannot show. */
export type Reason =
  /** `needs-you`: the turn is held by a question, a permission request or a review. */
  | 'asking'
  /** `needs-you`: the user stopped the turn. */
  | 'stopped'
  /** `needs-you`: the turn ended without `finish_phase`, or in a run without phases, with to-dos left. */
  | 'no-report'
  /** `needs-you`: in a run without phases, the turn only read and talked. */
  | 'no-work'
  /** `needs-you`: the session is archived, and runs no turn. */
  | 'archived'
  /** `failed`: DSH stopped in mid-turn. */
  | 'interrupted'
  /** `failed`: `failure` says more. Its code is `executor-failed`, or why the session cannot be read. */
  | 'error'

/** The tool with which a phase's executor reports, and its arguments. */
export const FINISH_PHASE = 'finish_phase'
export const report = v.object({ status: v.picklist(['done', 'blocked']), notes: v.string() })
export type Report = v.InferOutput<typeof report>

/** With this tool, an executor reads an earlier phase's notes. */
export const READ_PHASE_NOTES = 'read_phase_notes'

/** A phase as its executor knows it. `brief` is what it was told of its part. A card may lack `number` and `total`. */
export const ownPhase = v.object({
  number: v.optional(v.string()),
  total: v.optional(v.string()),
  position: v.number(),
  count: v.number(),
  title: v.string(),
  brief: v.string(),
})
export type OwnPhase = v.InferOutput<typeof ownPhase>

/** What an executor's log says. */
export interface Progress {
  state: 'running' | 'needs-you' | 'done' | 'blocked' | 'failed'
  reason: Reason | null
  failure: Failure | null
  /** Both times are in ms. `endedAt` is null during a turn. */
  startedAt: number | null
  endedAt: number | null
  /** The time at work, without the waits for the user, in ms. While the work goes on, add the time `since`. */
  worked: { ms: number; since: number | null }
  /** `current` is the to-do in progress. */
  todos: { done: number; total: number; current: string | null } | null
  report: Report | null
  /** The last answer, if there is no report. */
  answer: string | null
}

/** `Status.run`: the run that this session carries out, or else its latest. */
export type SessionRun = RunSummary & {
  /** In a phase's executor, this is the position of its own phase, from 0. */
  own: number | null
  /** The session was branched from one of the run's executors, so nothing done in it counts for the run. */
  branch?: true
  cursor: Cursor
}

/** `Preview.phases`. */
export interface PhaseOffer {
  /** A plan has two or more phases, or none. Their titles are as the plan has them. */
  found: FoundPhase[]
  /** These are the request's `starts`, whose phases are among `found`. */
  starts?: number[]
  /** What the plan gives as the check of a run without phases: its phases' checks, and its overall one. */
  proposal: CheckProposal
  /** The headings that are no phase yet. A request's `starts` makes them one. */
  headings?: { title: string; line: number }[]
  /** The numbers that the series of phases skips, as in "3" or "5–7". */
  gaps?: string[]
  /** The open boxes outside every phase, with the line and the text of the first. */
  strayBoxes?: { count: number; line: number; text: string }
  /** Why the plan cannot run phase by phase here: `unsupported-host` or `storage-damaged`. */
  obstacle: Failure | null
}
