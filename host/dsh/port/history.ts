/** The part of the port that reads and rewrites a model's context. */
import type { AutomaticSettings, ModelWindow, SessionPage } from '../../contract.ts'
import type { Block } from '../../contract/methods.ts'

/** A message in a session's log. */
export interface Message {
  seq: number
  /** The result that this one is a rewritten copy of; otherwise `seq`. */
  rootSeq: number
  type: 'user' | 'assistant' | 'tool' | 'context'
  /** For a result, what the tool said. */
  content: readonly Block[]
  /** Only the model's messages and results record one. */
  turn?: number
  /** When it was logged, in milliseconds since 1970. */
  time: number
  callId?: string
  isError: boolean
  /** A result that DSH's log format does not let us rewrite freely. */
  sealed?: boolean
}

/** The model's context at one moment. All tokens are by the host's meter. */
export interface History {
  messages: readonly (Message & { tokens: number })[]
  /** What a message with this content would cost. */
  price(content: readonly Block[]): number
  /** DSH's own head/tail trim. Null if the content is short enough. */
  trim(content: readonly Block[], thresholdChars?: number): Block[] | null
  /** Whether `dsh-compaction-manager` is loaded, and so has the name `restore_context`. */
  managerLoaded: boolean
}

export interface Write {
  type: 'result' | 'fold'
  /** The adjacent messages that it replaces, in context order. */
  seqs: number[]
  content: readonly Block[]
}

export interface SessionHistory {
  history(): History
  /** Refuses with `compaction-busy`, writing nothing, outside a turn or during a summary. */
  write(writes: readonly Write[]): void
  archive(): Archive
}

/** Everything that a session ever said, for recall. */
export interface Archive {
  /** In log order, without rewritten copies. */
  originals: readonly Message[]
  /** The seqs that are still in the model's context. */
  visible: ReadonlySet<number>
}

export interface AutomaticHooks {
  settings(): AutomaticSettings
  /** Runs where DSH would trim, just before it decides on a summary. `stockTrim` is what DSH would have done. */
  runSteps(session: SessionHistory, stockTrim: () => void): void
}

export interface Neighbours {
  /** Null if the model does not say how large its window is. */
  windowOf(provider: string, model: string): Promise<ModelWindow | null>
  /** While `dsh-compaction-manager` is loaded, automatic compaction is left to it. */
  managerLoaded(): boolean
  /** Runs `effect` now, and again just before the Manager starts and after it has gone. What it returns undoes it. */
  followManager(effect: (loaded: boolean) => (() => void) | void): void
}

export interface Histories {
  /** Any session's, without waking it. Refuses with `session-not-found`. */
  history(sessionId: string): Promise<History>
  /** Top-level sessions, newest first. */
  sessions(offset: number): Promise<SessionPage>
  hookAutomatic(hooks: AutomaticHooks): void
}
