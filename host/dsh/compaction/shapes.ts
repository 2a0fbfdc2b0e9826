/** The slices of DSH that compaction uses, and the few places where the host lines differ. */
import type { Block } from '../../compaction/types.ts'

export interface HostMessage {
  id?: string
  content: readonly Block[]
  source: { kind: string, callId?: string }
  isError?: boolean
}

export interface HostEvent {
  type: string
  seq: number
  data: { turn?: number, message?: HostMessage }
  surfaceOp?: unknown
  sourceEventSeqs?: readonly number[]
}

export interface HostSession {
  /** The length of the log. */
  seq: number
  surface: { nodes: readonly number[] }
  /** Null for a message that is not sent. */
  deriveEventMessage(event: HostEvent): HostMessage | null
  append(type: string, data: object, placement?: object): HostEvent
}

export interface HostAgent {
  session: HostSession
}

export interface Meter {
  estimateMessage(message: Pick<HostMessage, 'content'>): number
}

export interface Pruner {
  config: { thresholdChars: number }
  pruneContent(content: readonly Block[]): Block[] | null
  pruneSession(session: HostSession): unknown
}

export interface SessionQuery {
  listSessions(): Promise<{ header: { id: string, origin?: string } }[]>
  readTitleSnapshots(ids: string[]): Promise<{ value?: { title?: { title: string } } }[]>
  readSurface(id: string): Promise<{ events: HostEvent[] }>
}

export interface Dialect {
  /** Reads the events logged so far. */
  reader(session: HostSession): (seq: number) => HostEvent | undefined
  resultOf(message: HostMessage): { content: readonly Block[], isError?: boolean, sealed?: boolean }
  /** The same result message, saying something else. */
  withResult(message: Pick<HostMessage, 'content'>, content: readonly Block[]): Pick<HostMessage, 'content'>
  replace(firstSeq: number, lastSeq: number): object
  foldSource: object
}
