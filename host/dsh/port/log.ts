/** A session's log, as the port reads it. */
import type { ImageInfo, Origin, Report } from '../../contract.ts'

export interface Image extends ImageInfo {
  /** DSH's own reference, as plain JSON. A run stores it. */
  attachment: unknown
}

export interface UserMessage {
  id: string
  text: string
  images: Image[]
  /** The `deliveryId` of a message that Great Plan wrote. */
  deliveryId?: string
}

export interface PlanEntry {
  type: 'plan'
  seq: number
  callId: string
  /** The call that the model made. It differs from `callId` when the plan was submitted from inside a code run. */
  rootCallId: string
  plan: string
  origin: Origin
  /** In ms. */
  writtenAt: number
}

/** Why Great Plan stopped an agent: the run's limit, one call over and over, or reports with no tries left. */
export const HALTS = ['token-limit', 'repeating', 'reporting'] as const
export type Halt = (typeof HALTS)[number]

/** The parts of a session's log that matter here, in log order. Compaction neither removes nor adds any. */
export type Entry =
  /** Typed by the user, or sent as the user. Never injected context. */
  | { type: 'message'; seq: number; message: UserMessage }
  /** The user clicked DSH's own Continue, which later releases have. It sends no message. */
  | { type: 'continued'; seq: number }
  | { type: 'answers'; seq: number; answers: { question: string; text: string }[] }
  | { type: 'plan-mode'; seq: number; active: boolean }
  /** A plan that DSH accepted for review, or that an `offered` card records and no `set-aside` card has taken back. */
  | PlanEntry
  /**
   * How the latest plan's review ended. `approved` turns true once DSH leaves plan mode for it. `feedback` is only the
   * user's text.
   */
  | { type: 'verdict'; seq: number; approved: boolean; feedback: string }
  /** The start of a model request. */
  | { type: 'step'; seq: number }
  /** What the model said in a message with no calls. */
  | { type: 'answer'; seq: number; at: number; text: string }
  /** `reason` is DSH's: `completed`, `aborted`, `error` and others. `outage` marks an error that may pass. */
  | {
      type: 'turn-end'
      seq: number
      at: number
      reason: string
      byUser?: true
      halt?: Halt
      error?: string
      outage?: { retryAfterMs?: number }
    }
  /** The agent's whole to-do list. */
  | { type: 'todos'; seq: number; todos: { content: string; status: string }[] }
  /** A `finish_phase` call that was accepted. */
  | ({ type: 'report'; seq: number } & Report)
  /** The agent said so, during a turn. */
  | { type: 'goal-complete'; seq: number }
  /** A skill that the agent, or the user for it, loaded. */
  | { type: 'skill'; seq: number; name: string }
  /** Context that `remind` or `wake` added under an id. */
  | { type: 'reminder'; seq: number; id: string }
  /** The text of a card written by `addCard`. */
  | { type: 'card'; seq: number; text: string }
