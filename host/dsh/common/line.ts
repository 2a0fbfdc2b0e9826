import type { Dsh, PlanEntry, Session } from '../port.ts'
import type { Agent, Assembly, Block, DshSession, LogEvent, Message } from './shapes.ts'

export interface Dialect {
  /** The events with a seq of at least `from`. */
  events(session: DshSession, from?: number): readonly LogEvent[]
  /** Looks up, by seq, the events logged so far. */
  reader(session: DshSession): (seq: number) => LogEvent | undefined
  /** Reads the message of a `tool/result` event. A `sealed` result must not be rewritten. */
  resultOf(message: Message): { content: readonly Block[]; isError?: boolean; sealed?: boolean }
  /** The same result message, saying something else. */
  withResult(message: Pick<Message, 'content'>, content: readonly Block[]): Pick<Message, 'content'>
  /** The `surfaceOp` that replaces these messages. */
  replace(firstSeq: number, lastSeq: number): object
  /** The type of the event that settles a call made inside a code run. With `-start`, the one that opens it. */
  nestedCall: string
  /** What the model is told of an attached file: its name, and where to read it. Absent if files cannot be attached. */
  fileText?(file: unknown): string
}

/** The methods of a session that differ between the host lines. */
export type OwnMethods = Pick<Session, 'review' | 'rename' | 'model' | 'selectModel'>

/** A session as far as both lines agree on it. */
export type SharedSession = Omit<Session, keyof OwnMethods> & {
  /** The latest plan, while its review has no verdict and its turn still runs. */
  openPlan(): PlanEntry | undefined
}

/** All that one host line does its own way. */
export interface Line extends Dialect {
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
  /** A preset under which a model reviews each call. Its sandbox mode and policy alone would be full access. */
  reviewedPermission?: string
  /** Where the session works now. */
  directory(agent: Agent): string
  /** The prompt and tools of a new session with this preset. */
  startingPrompt(agent: Agent, preset: string | null): Promise<Assembly>
  ownMethods(agent: Agent, shared: SharedSession): OwnMethods & Partial<Session>
}
