/** What an executor is doing at this moment, or is waiting for. None of it is stored. */
import * as v from 'valibot'

export interface Question {
  id: string
  question: string
  options: { label: string; description?: string }[]
  /** Several options may be chosen. */
  multiSelect: boolean
}

/** This is what holds an executor's turn until the user has answered. */
export type Asked =
  | { kind: 'question'; callId: string; questions: Question[] }
  /** `reason` is DSH's, and `subject` is the command or the file of the call that needs the permission. */
  | { kind: 'permission'; tool: string; reason: string | null; subject: string | null }
  | { kind: 'review' }

export type Doing =
  | { kind: 'thinking' }
  /** The executor's turn is over, and its subagents are at work. */
  | { kind: 'subagents' }
  /** `subject` is the model's own description of the call, or else its command, file or search. */
  | { kind: 'call'; tool: string; subject: string | null }

export interface Activity {
  asked?: Asked
  doing?: Doing
}

/** The answer to one question: the labels of the chosen options, and the user's own words. */
export const answer = v.object({ id: v.string(), selected: v.array(v.string()), custom: v.optional(v.string()) })
export type Answer = v.InferOutput<typeof answer>
