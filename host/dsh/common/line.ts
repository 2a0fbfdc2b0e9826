import type { Dsh, PlanEntry, Session } from '../port.ts'
import type { Agent, DshSession, LogEvent, Message } from './shapes.ts'

export interface ToolResult {
  callId: string
  isError: boolean
  text: string
}

export interface Dialect {
  /** The events with a seq of at least `from`. */
  events(session: DshSession, from?: number): readonly LogEvent[]
  /** Reads the message of a `tool/result` event. */
  toolResult(message: Message): ToolResult
  /** The type of the event that settles a call made inside a code run. With `-start`, the one that opens it. */
  nestedCall: string
}

/** The methods of a session that differ between the host lines. */
export type OwnMethods = Pick<Session, 'review' | 'send' | 'rename' | 'location' | 'model' | 'selectModel'>

/** A session as far as both lines agree on it. */
export type SharedSession = Omit<Session, keyof OwnMethods> & {
  /** The latest plan, while its review has no verdict and its turn still runs. */
  openPlan(): PlanEntry | undefined
}

/** All that one host line does its own way. */
export interface Line extends Dialect, Pick<Dsh, 'serve'> {
  name: Dsh['line']
  /** Just after DSH's plan policy. */
  guidanceOrder: number
  /** The `source` of a message that this plugin adds. */
  source: Message['source']
  /** As `Dsh.open`. */
  resolveAgent(sessionId: string): Promise<Agent | undefined>
  /** As `Dsh.create`. */
  createAgent(request: Parameters<Dsh['create']>[0]): Promise<Agent>
  /** The name of the session's permission preset, or `custom`. */
  permissionName(agent: Agent): string
  ownMethods(agent: Agent, shared: SharedSession): OwnMethods
}
