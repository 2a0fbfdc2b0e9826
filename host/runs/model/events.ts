/** This file describes all that can happen to a run. */
import type {
  Activity,
  CheckpointGap,
  CheckResult,
  Failure,
  LineComment,
  TestChange,
  UndoOutcome,
  Usage,
} from '../../contract.ts'
import type { CheckedFiles, Occasion } from './check-record.ts'
import type { StoredCommit } from './commits.ts'
import type { Attempt, Observation, Presence, Redo, Run } from './run.ts'
import type { OpenSpan, PlacedPair, Span, Undo } from './spans.ts'
import type { TestsRecord } from './tests-record.ts'
import type { Fixes, VersionEvent } from './versions.ts'

/**
 * A decision is what the user or the run has decided. A decision needs the plan's lock, and holds only once it is
 * saved.
 */
export type Decision =
  /**
   * A hand-off begins, in place of any that stalled. `draft` is the run itself, if this is its first attempt. `fixes`
   * is the attempt's phase, if it is added with it.
   */
  | { type: 'ordered'; attempt: Attempt; draft?: Run; fixes?: Fixes }
  | { type: 'commented'; comment: LineComment }
  | { type: 'fixes-withdrawn' }
  /** DSH gave the session another id than the one asked for. */
  | { type: 'retargeted'; sessionId: string }
  | { type: 'marked'; sessionId: string }
  /** The user gave a phase another check, or '' for none. */
  | { type: 'check-set'; position: number; command: string }
  | { type: 'switched'; on: boolean }
  /** The user has the run go on as it did before a restart. */
  | { type: 'resumed' }
  | { type: 'assessed'; deliveryId: string; question: string }
  | { type: 'limited'; tokens: number | undefined }
  /** An undo is on record, and its files are yet to be written. With a `redo`, its first phase then starts again. */
  | { type: 'undo-ordered'; undo: Undo; redo?: Omit<Redo, 'isDue'> }
  /** These commits are written, and their branch is about to move. */
  | { type: 'committing'; commits: StoredCommit[] }
  /** The user has deleted all checkpoints. */
  | { type: 'cleared' }
  | { type: 'ended'; at: number }
  | Extract<CheckEvent, { type: 'tests-accepted' }>
  | Extract<VersionEvent, { type: 'edited' | 'file-declined' }>

/** A fact is what has happened. A fact holds at once, whether or not it can be saved. */
export type Fact =
  /** A run that began without a record gets this record. */
  | { type: 'adopted'; run: Run }
  /** The plugin has started. Of the run's sessions, only those in `atWork` are in a turn. */
  | { type: 'restarted'; atWork: string[] }
  | { type: 'undelivered'; state: 'stalled' | 'uncertain'; failure: Failure }
  | { type: 'delivered' }
  /** The executor of a plan in place has been sent the edit that it started without. */
  | { type: 'amended'; plan: string; title: string }
  | { type: 'linked'; sessionId: string; hasGoal?: boolean }
  | { type: 'released'; sessionId: string }
  | { type: 'goal-closed'; sessionId: string }
  /** `round` is where the user last had a say in the session, which gives its check new tries. */
  | { type: 'observed'; sessionId: string; seen: Observation; round?: number; activity?: Activity }
  /** The session is deleted, or its log does not load. */
  | { type: 'lost'; sessionId: string; failure: Failure }
  /** A subagent of that session has used these tokens. */
  | { type: 'delegated'; sessionId: string; usage: Usage }
  /** Switching off waits for no lock, since the next phase's start may be ahead of it in the queue. */
  | { type: 'switched'; on: false }
  /** A step of the run's own has failed, or all that were due have succeeded. */
  | { type: 'hindered'; failure: Failure; at: number }
  | { type: 'unhindered' }
  /** A damaged store has lost some of the run's checkpoints. */
  | { type: 'damaged'; replacements: Replacement[]; at: number }
  /** Every phase is done, and the plan's file asks for nothing more. */
  | { type: 'file-settled' }
  /** The run's spans give way to newer ones, since the stores are full. */
  | { type: 'dropped' }
  /** These of the pending commits are on their branch, and the others never got there. */
  | { type: 'committed'; held: string[] }
  | { type: 'checkouts-gone'; directories: string[] }
  | Exclude<CheckEvent, { type: 'tests-accepted' }>
  | CheckpointEvent
  | UndoEvent
  | Extract<VersionEvent, { type: 'file-read' | 'editing' }>

export type CheckEvent = { sessionId: string } &
  /** A command or an edit of the executor, or of a subagent, has begun or ended. */
  (
    | { type: 'acted' }
    /** A check has begun or ended. */
    | ({ type: 'checked'; result: CheckResult; failedAt?: TestsRecord['failedAt'] } & Occasion)
    | { type: 'final-checked'; result: CheckResult; files?: CheckedFiles; covers: string[] }
    /** The files of a checkout have this fingerprint now. It is null if they cannot be known to be the same. */
    | { type: 'compared'; directory: string; fingerprint: string | null }
    /** The files could not be compared, since checkpoints are switched off. */
    | { type: 'not-compared' }
    /** What the executor did after its check had passed left the files as they were. */
    | { type: 'still-passes' }
    /** A nudge has reached the executor. */
    | { type: 'sent-on' }
    /** The changes are absent if the checkpoints could not be read. They are partial if some work has none. */
    | { type: 'judged'; changes?: TestChange[]; afterFailure?: TestsRecord['afterFailure']; isPartial?: boolean }
    | { type: 'tests-accepted' }
  )

export type CheckpointEvent = { sessionId: string } &
  /** No tool call of this attempt can have passed unseen, so it gets checkpoints. */
  (
    | { type: 'watched' }
    /** Without a presence, the executor is at rest. */
    | { type: 'present'; presence?: Presence }
    /** A checkpoint has ended the open span, which may have become several, and may have begun another. */
    | { type: 'looked'; ended: Span[]; open?: OpenSpan; at: number }
    | { type: 'checkpoint-failed'; gap: CheckpointGap; at: number }
  )

/** A replacement names a damaged pair, and what is left of it, if anything. */
export interface Replacement {
  pair: PlacedPair
  remains?: PlacedPair
}

/** The span becomes part of the work of the attempt in this session. */
export interface Amendment {
  sessionId: string
  span: Span
}

export type UndoEvent =
  /**
   * The undo's files are written. `isReplaced` says that the plan's next run has started, so this one must not reopen.
   * `wasCutOff` says that DSH has restarted since the undo was ordered.
   */
  | { type: 'undo-written'; outcome: UndoOutcome; isReplaced: boolean; wasCutOff?: boolean; amendments?: Amendment[] }
  /** A file could not be written, so the others are to be put back. */
  | { type: 'undo-failed'; failure: Failure }
  | { type: 'undo-reversed' }

export type RunEvent = Decision | Fact
