/** This file describes what is on record about a run. These are facts: `status.ts` says what state they add up to. */
import type {
  Activity,
  Failure,
  LineComment,
  ModelChoice,
  OwnPhase,
  Progress,
  ReviewRef,
  Route,
  RunRef,
  StartRequest,
  Trouble,
  UndoOutcome,
  Usage,
} from '../../contract.ts'
import type { Halt } from '../../dsh/port.ts'
import { numberingOf, phaseTitle } from '../../plan/phases/division.ts'
import type { Told } from '../../plan/utterances.ts'
import type { LoggedChanges, TurnSummary } from '../../plan/work/logged-changes.ts'
import type { Stall } from '../../plan/work/stall.ts'
import type { CheckRecord, FinalCheckRecord } from './check-record.ts'
import type { StoredCommit } from './commits.ts'
import type { AttemptCheckpoints, Undo } from './spans.ts'
import type { TestsRecord } from './tests-record.ts'
import type { OwnUsage } from './usage.ts'
import type { Fixes, Versioned } from './versions.ts'

export interface Run extends Versioned {
  ref: RunRef
  review: ReviewRef
  /** This is the plan's delivery id. Each attempt's first message is marked with an id made from it. */
  deliveryId: string
  title: string
  route: Route
  /** The attempts are listed oldest first. Only the last one's message can have yet to arrive. */
  attempts: Attempt[]
  automatic: 'on' | 'off' | 'paused'
  /** Every phase was done, with no executor at work. Later talk with an executor does not take this back. */
  finished: boolean
  /** This is when the run was ended early, in ms. */
  endedAt?: number
  /** These are the messages that asked the planner about the run, each with the user's own question. */
  assessments: { deliveryId: string; question: string }[]
  /** These comments on the run's changes have yet to be sent. */
  comments?: LineComment[]
  /** These undos, oldest first, were made since the last attempt arrived. Each can be undone in turn. */
  undos?: Undo[]
  /** These undos can no longer be undone. They stay so that what they deleted or overwrote can be brought back. */
  pastUndos?: Undo[]
  /** This is the undo whose files are being written. With a `failure`, they are being put back. */
  undoing?: Undo & { failure?: Failure }
  /** This is how the last undo since the last attempt turned out. */
  lastUndo?: { outcome: UndoOutcome } | { failure: Failure }
  redo?: Redo
  /** The user made these commits with **Commit**, oldest first. */
  commits?: StoredCommit[]
  /** This says, by session, where an executor that is at work may be changing files. It is never stored. */
  presence?: Record<string, Presence | undefined>
  /** This is, by session, what the tab shows an executor doing or asking. It is never stored. */
  activity?: Record<string, Activity | undefined>
  /** The run's work went to these checkouts, which are gone. This is never stored. */
  goneCheckouts?: string[]
  /** The run had phases, and only its first session is known. Such a run is never stored. */
  forgotten?: boolean
  /** This is why the run's own last step failed. This is never stored, since storing may be what failed. */
  trouble?: Trouble & { since: number }
}

export interface Presence {
  /** The executor is in this checkout. */
  directory: string
  /** One of its commands or edits, or its check, is under way or about to be. */
  isActing: boolean
  /** A command of its is running in the background. */
  hasJobs: boolean
}

/** A redo is what the user chose for a phase that starts again once its earlier work is undone. */
export interface Redo extends Pick<StartRequest, 'check' | 'unticked' | 'shown'> {
  position: number
  model: ModelChoice
  note: string
  /**
   * The user's click on Redo is still to be carried out. After a restart or a failure, the choices are only kept for
   * the phase's next start.
   */
  isDue: boolean
}

export interface Attempt {
  position: number
  /** The attempts at one phase are numbered from 0. */
  number: number
  /** This says which version of the plan the executor got. If absent, it got the first, which is 0. */
  version?: number
  sessionId: string
  /** The attempt began here, if the work before it had left the run's own directory. */
  directory?: string
  /** This is the model that was chosen. It is absent after DSH's own Approve. */
  model?: ModelChoice
  modelName?: string
  note: string
  /** These are the ids of what the user said earlier in the run and left out of this attempt's message. */
  unticked?: string[]
  /** This is the digest by which a repeat of a plan's first request is known. */
  request?: string
  /** The hand-off stays until the message has arrived and both sessions have their cards. */
  handoff?: Handoff
  /** The session has a paused goal of ours, to be closed when it is no longer wanted. */
  hasGoal?: boolean
  /** The attempt is over without a report of `done`, and its plan has yet to be unpinned from its session. */
  owesRelease?: boolean
  /** The user marked the attempt done. */
  marked?: boolean
  /** The run may go past this attempt however it ended, because it has done so before or the user has said so. */
  acknowledged?: boolean
  check?: CheckRecord
  /**
   * The files may not be those that the check passed on, so the attempt is not done yet. The check is `due` once the
   * executor rests, unless a restart has `paused` it.
   */
  owesCheck?: 'due' | 'paused'
  /** Only the last phase's attempt has one. */
  finalCheck?: FinalCheckRecord
  tests?: TestsRecord
  /** This is what DSH said that the turns changed. Only an attempt from before there were checkpoints has these. */
  summaries?: TurnSummary[]
  seen?: Observation
  /** The checkpoints are absent if the work began while the plugin was not watching. */
  checkpoints?: AttemptCheckpoints
  /** An undo took the attempt's changes back. Only what the user said there, and its tokens, still count. */
  undone?: boolean
  /** The last undo or reinstatement left these files alone. They are recorded on the first attempt that it covered. */
  leftAlone?: string[]
  /** The phase is waiting again, since an earlier one has run again or it was edited. The changes are still there. */
  superseded?: boolean
  /** These are the tokens of the subagents that the session started. */
  subagents?: Usage
}

export interface Handoff {
  /** A hand-off is `stalled` once its message is known to be absent, and `delivered` once that is on disk. */
  state: 'starting' | 'stalled' | 'uncertain' | 'delivered'
  text: string
  planAt: [start: number, end: number]
  wordsAt?: [start: number, end: number][]
  phase?: OwnPhase
  /** In a run without phases, this is what `text` says of the task beside the plan. */
  brief?: string
  /** The account of earlier work follows `text` as a message from Great Plan, not from the user. */
  background?: string
  failure?: Failure
  /**
   * A plan's first hand-off takes the plan from the planner. It keeps the digest of the user's words at that moment,
   * and the queued ones among them.
   */
  claim?: { words: string; queued: { id: string; text: string }[] }
}

/** An observation is an attempt's session, as it was last read. */
export interface Observation {
  progress: Progress
  /** The session is in a turn, or waits for a subagent. */
  running: boolean
  /** The log may say more than this, because DSH stopped in mid-turn or the log did not load. */
  stale?: boolean
  /** The executor reported `done`, and no turn since was stopped or failed. */
  endedWell: boolean
  /** The user stopped the last turn. */
  stopped?: boolean
  /** Great Plan has stopped the executor or a subagent, which has made no request since. */
  halt?: Halt
  /** The executor owes a report, and a word from us may get it going. */
  stall?: Stall
  /** The session has turned to another plan, so nothing more there belongs to this run. */
  closed: boolean
  /** This is the model that the executor worked on last, if that is not the one chosen. */
  model?: ModelChoice
  /** The session has moved to this checkout, from the one in which it began. */
  movedTo?: string
  /** Words are `later` if the user said them after the run's end, and no attempt has started since. */
  told: (Told & { later?: boolean })[]
  /** The usage is absent if the session's tokens were never counted. */
  usage?: OwnUsage
  /** The changes are worked out only between turns. */
  changes?: LoggedChanges
}

export const NO_PROGRESS: Omit<Progress, 'state'> = {
  reason: null,
  failure: null,
  startedAt: null,
  endedAt: null,
  worked: { ms: 0, since: null },
  todos: null,
  report: null,
  answer: null,
}

export const isOver = (run: Run): boolean => run.finished || run.endedAt !== undefined
export const plannedCount = ({ setup }: Run): number => setup.division?.phases.length ?? 1
export const phaseCount = (run: Run): number => plannedCount(run) + (run.fixes?.length ?? 0)
export const fixesAt = (run: Run, position: number): Fixes | undefined => run.fixes?.[position - plannedCount(run)]
export const hasFixes = (run: Run): boolean => phaseCount(run) > plannedCount(run)
/** Tells whether the run's phases come from a file, which may change under it. */
export const watchesFile = (run: Run): boolean =>
  run.setup.planFile !== undefined && run.setup.division !== undefined && !hasFixes(run)

export const isPhased = (run: Run): boolean => run.setup.division !== undefined || hasFixes(run)

export const checkOf = (run: Run, position: number): string | undefined =>
  (fixesAt(run, position)?.check ?? run.setup.checks?.[position]) || undefined

/** Tells whether the work at a position is a phase or has a check, so that the end of a turn alone does not finish it. */
export function isGuarded(run: Run, position: number): boolean {
  const isPhase = run.setup.division !== undefined || position > 0
  return isPhase || checkOf(run, 0) !== undefined || run.forgotten === true
}

/**
 * Tells whether the executors at a position report through `finish_phase`. A planner's session gets no such tool, since
 * that would cost it the provider's cache. Its check runs after the turn that finishes the work.
 */
export const takesReports = (run: Run, position: number): boolean =>
  isGuarded(run, position) && (run.route === 'fresh' || position > 0)

/** Work that takes no reports has none to take back, so fixes that follow it do not open it again. */
export const isFinishedFor = (run: Run, { position }: Attempt): boolean =>
  run.finished || (hasFixes(run) && !takesReports(run, position))

export const isOverFor = (run: Run, attempt: Attempt): boolean => isOver(run) || isFinishedFor(run, attempt)

/** Returns each phase's number and the last of all. The fixes count on from the plan's last. */
export function numberingIn({ setup, fixes = [] }: Run): { numbers: string[]; total: string } {
  const { numbers, total } = numberingOf(setup.division)
  const added = fixes.map((_, index) => `${Math.floor(Number(total)) + index + 1}`)
  return { numbers: [...numbers, ...added], total: added.at(-1) ?? total }
}

/** Returns each phase's number and title. A plan without phases counts as one, with the plan's title. */
export function phaseNamesOf(run: Run): { number: string; title: string }[] {
  const { setup, title, fixes = [] } = run
  const titles = [...(setup.division?.phases.map(phaseTitle) ?? [title]), ...fixes.map(added => added.title)]
  return numberingIn(run).numbers.map((number, position) => ({ number, title: titles[position]! }))
}

/** Returns the plan's next run, which may take over from this one. */
export const refAfter = (ref: RunRef): RunRef => ({ ...ref, number: ref.number + 1 })
