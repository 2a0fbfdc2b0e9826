/** The slices of DSH's own objects that we use. */
import type { Context } from '@deepseek-ai/cordis'

export interface ImageRef {
  attachmentId: string
  mediaType: string
  name?: string
}

export type Block =
  | { type: 'text'; text: string }
  | { type: 'reasoning'; text: string }
  | { type: 'image'; attachment: ImageRef }
  | { type: 'file'; attachment: unknown }
  | { type: 'tool-call'; id: string; name: string; arguments: string }

export interface Message {
  id: string
  role: string
  isError?: boolean
  content: readonly Block[]
  source: { kind: string; rpcId?: string; callId?: string; form?: string; name?: string }
}

export interface LogEvent {
  type: string
  seq: number
  /** In ms. */
  time: number
  data: unknown
  surfaceOp?: unknown
  sourceEventSeqs?: readonly number[]
}

export interface DshSession {
  id: string
  header: { version: number; cwd: string; origin?: string; parentSession?: string }
  /** The seq of the next event. */
  seq: number
  /** How many of its first events are those of the session that it branched from. */
  inheritedEventCount: number
  surface: { nodes: readonly number[]; replaceGeneration: number }
  /** What the last request was sent with. */
  requestHeader(): { config: Selection; tools?: unknown[] } | undefined
  eventAt(seq: number): LogEvent | undefined
  /** The events with a seq of at least `from`. */
  snapshotEvents(from?: number): readonly LogEvent[]
  deriveMessages(): readonly Message[]
  /** Null for a message that is not sent. */
  deriveEventMessage(event: LogEvent): Message | null
  append(type: string, data: unknown, placement?: Pick<LogEvent, 'surfaceOp' | 'sourceEventSeqs'>): unknown
}

export interface Agent {
  id: string
  ctx: Context
  session: DshSession
  status: 'idle' | 'running'
  inbox: {
    nextStep: readonly Message[]
    nextTurn: readonly Message[]
    prepend(queue: 'next-step' | 'next-turn', message: Message): void
    remove(messageId: string): boolean
  }
  followup(message: Message): void
  steer(message: Message): void
  inject(message: Message): void
  cancel(cause: { kind: 'user' | 'parent' | 'hook'; reason?: string }, options?: { keepInbox: true }): void
  whenIdle(): Promise<void>
}

export interface Assembly {
  sections: { name: string; text: string }[]
  tools: unknown[]
}

export interface ModelInfo {
  reasoning?: { efforts: { id: string; name: string }[]; defaultEffort?: string }
  systemPromptUpdate?: string
  context?: { contextWindow: number }
  inputModalities?: string[]
  defaultMaxTokens?: number
}

export interface Selection {
  provider: string
  model: string
  reasoningEffort?: string
}

export interface QuestionRequest {
  agent?: Agent
  signal?: AbortSignal
  questions: { id: string; question: string; intent?: { kind: string; approve: string; callId?: string } }[]
}

export interface GoalRef {
  id: string
  revision: number
}

export interface CommandInvocation {
  agent: Agent
  rawInput: string
  signal: AbortSignal
}

export interface ShellStream {
  text: string
  truncated: boolean
  spillPath?: string
}

export interface ShellExecution {
  observed: Record<'stdout' | 'stderr', { readFrom(byte: number): Pick<ShellStream, 'spillPath'> }>
  result(): Promise<{
    exitCode: number | null
    timedOut: boolean
    aborted: boolean
    stdout: ShellStream
    stderr: ShellStream
    sandbox?: { denied: boolean }
  }>
}

export interface Subprocess {
  stdout: AsyncIterable<Buffer>
  collected: { stderr: { readFrom(byte: number): { text: string } } }
  done: Promise<{ exitCode: number | null }>
  terminate(): void
  waitForExit(): Promise<boolean>
}
