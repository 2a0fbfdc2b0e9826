/** What compaction needs from DSH. */
import type { Block, View } from '../../compaction/types.ts'
import type { AutomaticSettings, CompactionUnavailable, SessionPage, SummaryProvider } from '../../contract/compaction.ts'

/** A message in a session's log. */
export interface Message {
  seq: number
  /** The result that this one is a rewritten copy of; otherwise `seq`. */
  rootSeq: number
  type: 'user' | 'assistant' | 'tool' | 'context'
  /** For a result, what the tool said, without any wrapper. */
  content: readonly Block[]
  /** Only the model's messages and results record one. */
  turn?: number
  callId?: string
  isError: boolean
  /** A result that DSH's log format does not let us rewrite freely. */
  sealed?: boolean
}

/** The model's context at one moment. All tokens are by the host's meter. */
export interface History {
  messages: readonly (Message & { tokens: number })[]
  /** What this content would cost as a tool result, or as a fold. */
  price(type: 'result' | 'fold', content: readonly Block[]): number
  trim: View['trim']
}

export interface Write {
  type: 'result' | 'fold'
  /** The adjacent messages that it replaces, in context order. */
  seqs: number[]
  content: readonly Block[]
}

export interface LiveSession {
  history(): History
  /** Refuses with `compaction-busy`, writing nothing, outside a turn or during a summary. */
  write(writes: readonly Write[]): void
  flush(): Promise<void>
}

/** Everything that a session ever said, for recall. */
export interface Archive {
  /** In log order, without rewritten copies. */
  originals: readonly Message[]
  /** The seqs that are still in the model's context. */
  visible: ReadonlySet<number>
}

export interface RecallTool {
  name: string
  description: string
  parameters: object
  /** What it throws reaches the model as a failed call. */
  run(args: unknown, archive: Archive): string
}

export interface AutomaticHooks {
  settings(): AutomaticSettings
  /** Runs where DSH would trim, just before it decides on a summary. `stockTrim` is what DSH would have done. */
  runSteps(session: LiveSession, stockTrim: () => void): void
}

/** Registrations last until the plugin unloads, and do nothing on a host that lacks their API. */
export interface CompactionPort {
  unavailable(): CompactionUnavailable[]
  /** Refuses with `session-not-found` unless the session has a live agent. */
  live(sessionId: string): Promise<LiveSession>
  /** Any session, without waking it. */
  read(sessionId: string): Promise<History>
  /** Top-level sessions, newest first. */
  sessions(offset: number): Promise<SessionPage>
  models(): Promise<SummaryProvider[]>
  addTool(tool: RecallTool): void
  hookAutomatic(hooks: AutomaticHooks): void
  warn(message: string): void
}
