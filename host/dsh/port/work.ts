/** The part of the port that follows an executor's work. */
import type { Activity, Answer, ModelChoice, ModelTokens } from '../../contract.ts'

/** A successful call of one of DSH's file tools. */
export interface Edit {
  seq: number
  /** As the model gave it. */
  path: string
  hunks: { before: string; after: string }[]
}

export interface Turn {
  number: number
  startSeq: number
  /** Of its end; Infinity while it runs. */
  endSeq: number
  edits: Edit[]
  /** DSH summed up its changes, or a crash kept DSH from it. */
  mayHaveChanged: boolean
  /** Its last call that is not known to only read, or -1. */
  actedSeq: number
  /** It started a subagent. */
  delegated: boolean
  /** Its last call that did, or -1. */
  delegatedSeq: number
  /** A subagent's result reached it. */
  heardBack: boolean
  /** A question of its timed out, and can still be answered. */
  leftQuestion?: boolean
  /** When it was at work and not waiting for the user, in ms. The last has no end while that goes on. */
  spans: { from: number; to: number | null }[]
}

/** A step's request to the model, or a compaction's. */
export interface ModelRequest {
  seq: number
  /** For each try that the provider reported on. */
  tokens: ModelTokens[]
  /** This many tries reached the model, and broke off before the provider had reported on them. */
  broken: number
}

/** An action is a tool call that may change files. */
export interface Action {
  /** The caller works here. */
  directory: string
  /** A file tool writes only these, which are absolute. Any other action is a command, and may change any file. */
  paths?: string[]
}

/** Is called before an action, and gives what is called after it. Neither may reject. */
export type ActionListener<Caller> = (
  caller: Caller,
  action: Action,
  stopped: AbortSignal,
) => Promise<() => Promise<void>>

export interface SessionWork {
  requests(): readonly ModelRequest[]
  turns(): readonly Turn[]
  /** Whether the running turn waits for the user: on a question, a permission request or a review. */
  asking(): boolean
  /** It is empty while the session and its subagents rest. */
  activity(): Activity
  /** Answers the questions of a call that is waiting, as the chat's card would. False if that cannot be done. */
  answer(callId: string, answers: Answer[]): boolean
  /** Whether a subagent that it started is still at work. */
  delegating(): boolean
  /** Whether a command that it or a subagent started is still running in the background. */
  hasJobs(): boolean
  /** Asks those subagents, and theirs, to stop. Each then reports to its parent, which wakes it. */
  stopSubagents(): void
  /** Whether the token limit has halted one of those subagents, which then neither works nor reports. */
  hasHaltedSubagents(): boolean
  /** Has them go on where they were. */
  resumeSubagents(): void
  /** Whether DSH has handed the provider a request since this entry was logged. */
  requestedAfter(seq: number): boolean
  /** When this entry was logged, in ms. */
  timeOf(seq: number): number
  /** The model of the last request before this entry. */
  modelAt(seq: number): ModelChoice | undefined
  /** Whether `Turn.mayHaveChanged` covers this directory, shell edits included. */
  tracksChanges(): boolean
}
