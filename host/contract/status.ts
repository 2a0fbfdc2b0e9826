/** Where a run and each of its phases stand, and why. The host decides these, and the browser only words them. */
import type { Asked } from './activity.ts'
import type { Failure } from './errors.ts'
import type { Verdict } from './verdict.ts'

/** A phase whose work has stopped short of done. Its run has the same status. */
export type Stop =
  /** The provider is out, and the executor is sent on by itself at `retryAt`, in ms. */
  | { state: 'retrying'; reason: 'outage'; failure: Failure; retryAt: number }
  /** The turn is held by a question, a permission request or a review. */
  | { state: 'needs-you'; reason: 'asking'; asked: Asked | null }
  | {
      state: 'needs-you'
      reason:
        /** The turn was stopped. */
        | 'stopped'
        /** The turn ended without `finish_phase`. */
        | 'no-report'
        /** In a run that takes no reports, the turn ended with to-dos left. */
        | 'todos-left'
        /** In a run that takes no reports, the turn only read and talked. */
        | 'no-work'
        /** The executor reported `done`, and its check has not passed. */
        | 'check-failed'
        /** The work has ended, and a restart or a stop kept its check from running. */
        | 'unchecked'
        /** The work has ended, and may have weakened its check. `Phase.tests` has the files. */
        | 'tests-changed'
        /** The run is past its token limit, so the executor makes no more requests. */
        | 'token-limit'
        /** The executor was stopped for making the same call over and over. */
        | 'repeating'
        /** The session is archived, and runs no turn. */
        | 'archived'
    }
  /** The executor reported that it cannot go on. */
  | { state: 'blocked'; reason: 'reported' }
  /** DSH stopped in mid-turn. */
  | { state: 'failed'; reason: 'interrupted' }
  | {
      state: 'failed'
      reason:
        /** The model returned an error, or the session cannot be read. */
        | 'error'
        /** The first message surely did not arrive. */
        | 'stalled'
        /** The first message may have arrived. */
        | 'uncertain'
      failure: Failure
    }

/** A phase that moves without the user. Its run has the same status. */
export interface Running {
  state: 'running'
  reason:
    /** The phase's first message is on its way. */
    | 'starting'
    /** The run is looking whether that message arrived. */
    | 'inspecting'
    /** The phase's executor or a subagent is at work. */
    | 'working'
    | 'checking'
    /** The phase's executor is about to be reminded to report. */
    | 'reminding'
    /** The phase's executor is about to be told that the check failed after its turn. */
    | 'mending'
    /** The stronger model is about to get its attempt. */
    | 'escalating'
}

/** An undo is writing its files, or is putting them back after a write failed. */
export interface Undoing {
  state: 'undoing'
  reason: 'writing' | 'reversing'
}

export type PhaseStatus =
  | { state: 'waiting'; reason: null }
  | Running
  | Stop
  | Undoing
  | { state: 'done'; reason: null }

/** The phases so far are done, and the next one does not start by itself. */
export type Waiting =
  | {
      state: 'waiting'
      reason:
        /** The run goes on by clicks. */
        | 'click'
        /** The run goes on by clicks, and the user has just undone a phase. */
        | 'undone'
        /** The run went on by itself until DSH restarted. */
        | 'restarted'
        | 'token-limit'
        /** The start failed, and the run's `trouble` says why. */
        | 'hindered'
    }
  | {
      state: 'waiting'
      /** The plan's file has changed, or the user has the plan's editor open. */
      reason: 'file' | 'editing'
      /** Every phase has run, and the run does not finish while its plan may still gain one. */
      isAtEnd?: true
    }
  | {
      state: 'waiting'
      reason:
        /** The session of an earlier phase is at work again. */
        | 'chat'
        /** The user marked a phase done. */
        | 'marked'
        /** A phase's turn was stopped or failed after its report. */
        | 'cut-short'
        /** A done phase's check was run again, and did not pass. */
        | 'check-failed'
        /** The files keep changing after a phase's check, however often it is run again. */
        | 'changing'
        /** The user asked for a pause after a phase. */
        | 'pause'
      /** This is the position of the phase that causes the wait. */
      cause: number
    }
  | {
      state: 'waiting'
      reason:
        /** Some of the run's changes are in the checkout `elsewhere`. */
        | 'work-split'
        /** The run worked in the checkout `elsewhere`, which has been removed. */
        | 'work-gone'
      elsewhere: string
      /** The next phase starts here, at the user's click. */
      directory: string
    }

export type RunStatus =
  | Running
  /** The next phase is about to start by itself, or a redo is, now that its undo is done. */
  | { state: 'running'; reason: 'continuing' | 'redoing' }
  /** Every phase is done, and the plan's file is read once more. */
  | { state: 'running'; reason: 'finishing' }
  /** Every phase is done, but the session of the one at position `cause` is at work again. */
  | { state: 'running'; reason: 'chat'; cause: number }
  | Stop
  | Waiting
  | Undoing
  | { state: 'done'; reason: null }
  /** The check of the phase at position `cause` failed when it was last run. */
  | { state: 'done'; reason: 'check-failed'; cause: number }
  | { state: 'ended'; reason: null }

/** A step that the run takes by itself has failed. It is tried again at `retryAt`, in ms, for a while. */
export interface Trouble {
  failure: Failure
  retryAt: number | null
}

/** What every screen shows of a run. */
export type RunSummary = RunStatus & {
  /** The status is about the phase at this position, from 0. Between two phases, that is the next one. */
  position: number
  count: number
  /** `number` names that phase and `total` the plan's last, as the plan numbers them. */
  number: string
  total: string
  /** Likewise the phase at `cause`, if the status has one. */
  causeNumber: string | null
  phased: boolean
  /** Nothing more will happen until the user acts. */
  needsUser: boolean
  /** A restart has stopped the run, and `run.resume` gets it going again. */
  canResume: boolean
  trouble: Trouble | null
  /** Only a run that is `done` has one. */
  verdict: Verdict | null
}
