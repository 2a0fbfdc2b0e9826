/** A session's log, as the port reads it. */
import type { ImageInfo } from '../../contract.ts'

export interface Image extends ImageInfo {
  /** DSH's own reference, as plain JSON. Receipts store it. */
  attachment: unknown
}

export interface UserMessage {
  id: string
  text: string
  images: Image[]
  /** The `deliveryId` of a message that `send` sent. */
  deliveryId?: string
}

export interface PlanEntry {
  type: 'plan'
  seq: number
  callId: string
  /** The call that the model made. It differs from `callId` when the plan was submitted from inside a code run. */
  rootCallId: string
  plan: string
}

/** The parts of a session's log that matter here, in log order. Compaction neither removes nor adds any. */
export type Entry =
  /** Typed by the user, or sent as the user. Never injected context. */
  | { type: 'message', seq: number, message: UserMessage }
  | { type: 'answers', seq: number, answers: { question: string, text: string }[] }
  | { type: 'plan-mode', seq: number, active: boolean }
  /** A plan that DSH accepted for review. */
  | PlanEntry
  /** How the latest plan's review ended. `feedback` is only the user's own text, or empty. */
  | { type: 'verdict', seq: number, approved: boolean, feedback: string }
  /** The start of a model request. */
  | { type: 'step', seq: number }
  | { type: 'turn-end', seq: number }
  /** The text of a card written by `addCard`. */
  | { type: 'card', seq: number, text: string }
