/** DSH's services and events that we use, and how to reach them. */
import type { Context } from '@deepseek-ai/cordis'
import { Refusal } from '../../contract/refusal.ts'
import type {
  Agent,
  Assembly,
  Block,
  CommandInvocation,
  DshSession,
  GoalRef,
  ImageRef,
  LogEvent,
  Message,
  ModelInfo,
  QuestionRequest,
  Selection,
  ShellExecution,
  Subprocess,
} from './shapes.ts'

export interface DshServices {
  agents: {
    get(id: string): Agent | undefined
    list(): Agent[]
    withInitiator<T>(agent: Agent, work: () => T): T
  }
  sessionController: {
    resolveAgent(sessionId: string): Promise<{ agent: Agent } | { error: Error & { code: string } }>
    create(request: {
      sessionId: string
      workspaceId?: string
      cwd?: string
      agentPreset?: string
    }): Promise<{ sessionId: string }>
    rename(request: { sessionId: string; title: string }): Promise<unknown>
    selectModel(request: { sessionId: string } & Selection): Promise<unknown>
  }
  /** Only a backend that keeps logs in files has `locate`. */
  sessionPersistence: { locate?(header: DshSession['header']): { path: string } | undefined }
  workingDirectory: { get(session: DshSession): string; set(agent: Agent, directory: string): Promise<unknown> }
  sessions: { flush(session: DshSession): Promise<boolean> }
  llm: {
    listProviders(): { id: string; name: string }[]
    listModels(provider: string): Promise<{ id: string; name: string }[]>
    resolveModelInfo(provider: string, model: string): Promise<ModelInfo>
    /** What the model is told of an attached file: its name, and where to read it. */
    fileRequestText(file: unknown): string
  }
  agentPresets: {
    list(): Promise<{ id: string; name?: string; description?: string; trust?: string; broken?: string }[]>
    composedPreset(agentCtx: Context): string | undefined
    serviceFor(agent: Agent, name: string): unknown
    acquireScope(id: string): Promise<{ key: object } & AsyncDisposable>
  }
  workspaceRegistry: {
    archivedSessionIds: readonly string[]
    list(): { id: string; path: string; sessionIds: readonly string[] }[]
  }
  sessionQuery: {
    listSessions(): Promise<{ header: { id: string; origin?: string } }[]>
    readTitleSnapshots(ids: string[]): Promise<{ value?: { title?: { title: string } } }[]>
    readSurface(id: string): Promise<{ events: LogEvent[] }>
  }
  tools: { get(name: string, scope: object): unknown; register(definition: object): () => void }
  planMode: { get(agent: Agent): { active: boolean; pending?: boolean }; set(agent: Agent, active: boolean): unknown }
  permissionPresets: {
    names: readonly string[]
    defaultPreset: string
    resolve(name: string): { sandbox: string; approval: string }
    current(session: DshSession): string
    set(session: DshSession, name: string): void
  }
  goals: {
    get(agent: Agent): (GoalRef & { objective: string; phase: string }) | undefined
    create(agent: Agent, request: { objective: string }): GoalRef
    pause(agent: Agent, goal: GoalRef): unknown
    complete(agent: Agent, goal: GoalRef): unknown
    clear(agent: Agent, goal: GoalRef): unknown
  }
  attachments: { readImage(ref: unknown): Promise<{ ref: ImageRef; data: Uint8Array }> }
  tokenMeter: {
    measure(session: DshSession): {
      /** The last request and its reply: the provider's count, unless the meter's own is higher. */
      baseline: { tokens: number }
      surfaceDeltaTokens: number
      nodes: readonly { seq: number; tokens: number }[]
    }
    estimateMessage(message: Pick<Message, 'content'>): number
  }
  compaction: {
    config?: { maxTokens?: number; modelPolicies?: object[] }
    compactRegion(start: number, end: number, agent: Agent, signal: AbortSignal): Promise<unknown>
  }
  toolResultPruner: { config: { thresholdChars: number }; pruneContent(content: readonly Block[]): Block[] | null }
  systemPrompt: {
    section(section: { name: string; order: number; text(context: { agent?: Agent }): string }): unknown
    assemble(context: { agent?: Agent; scope: object }): Promise<Assembly>
  }
  commands: {
    register(command: {
      name: string
      description: string
      input?: { hint: string }
      handler(invocation: CommandInvocation): Promise<{ kind: 'success' | 'error'; text: string }>
    }): () => void
  }
  /** Only whether it is there matters. */
  workspaceChanges: object
  shell: {
    /** Only a PowerShell executor has it. */
    pwshPath?: string
    resolve(request: object): unknown
    execute(spec: unknown): Promise<ShellExecution>
  }
  jobs: { list(sessionId: string): { kind: string; owner?: string; status: string }[] }
  sandbox: { confine(argv: string[], policy: { mode: string; workspaceRoot: string }): Promise<{ argv: string[] }> }
  subprocess: { spawn(spec: object): Subprocess }
  sandboxPolicy: { resolve(request: { session: DshSession; mode?: string }): unknown }
  dshHomePath(): string
  storage: { backend: { get(name: string): { root?: string }; names(): string[] } }
  storageDomain: { open(spec: unknown): Promise<{ table(name: string): unknown; close(): Promise<void> }> }
}

export type PreStepDecision = { kind: 'reject' } | { kind: 'enter'; messages: readonly Message[] }

interface ToolCall {
  name: string
  agent?: Agent
}

interface DshEvents {
  'session/event'(session: DshSession, event: LogEvent): void
  'agent/status'(change: { agent: Agent }): void
  'agent/disposed'(change: { agent: Agent }): void
  'agent/pre-step'(
    step: { agent: Agent; step: number; messages: readonly Message[]; signal: AbortSignal },
    next: () => Promise<PreStepDecision>,
  ): Promise<PreStepDecision>
  'agent/request-error'(
    error: { agent: Agent; failure: { code?: string } },
    next: () => Promise<{ kind: string } | undefined>,
  ): Promise<unknown>
  'llm/stream'(request: { sessionId?: string; purpose?: string }, next: () => unknown): unknown
  'subagent/start'(child: { id: string }): void
  'subagent/end'(child: { id: string }): void
  'user-questions/request'(request: QuestionRequest, next: () => Promise<unknown>): Promise<unknown>
  'approval/request'(request: { agent?: Agent }, next: () => Promise<unknown>): Promise<unknown>
  'tools/execute'(
    call: ToolCall & { arguments: unknown; signal: AbortSignal },
    next: () => Promise<unknown>,
  ): Promise<unknown>
  'tools/post-execute'(call: ToolCall, result: unknown, next: () => Promise<unknown>): Promise<unknown>
}

type Events = { on<E extends keyof DshEvents>(event: E, listener: DshEvents[E], options?: object): () => void }

/** Listens ahead of DSH's own listeners, so that in a waterfall ours also has the last word. */
export function on<E extends keyof DshEvents>(ctx: Context, event: E, listener: DshEvents[E]): () => void {
  return (ctx as unknown as Events).on(event, listener, { prepend: true })
}

/** Listens behind them, so that in a waterfall ours is reached once they have passed it on. */
export function onLast<E extends keyof DshEvents>(ctx: Context, event: E, listener: DshEvents[E]): () => void {
  return (ctx as unknown as Events).on(event, listener)
}

/** With an agent, its preset's own instance comes first: presets isolate plan mode and compaction from the host. */
export function find<K extends keyof DshServices>(ctx: Context, name: K, agent?: Agent): DshServices[K] | undefined {
  const own = agent && find(ctx, 'agentPresets')?.serviceFor(agent, name)
  return (own ?? ctx.get(name)) as DshServices[K] | undefined
}

export function need<K extends keyof DshServices>(ctx: Context, name: K, agent?: Agent): DshServices[K] {
  const service = find(ctx, name, agent)
  if (!service) throw new Refusal('unsupported-host', { detail: name })
  return service
}

/**
 * The service itself. Cordis hands out a new proxy of it each time, and makes a new context for each call through that.
 */
export function unwrap<T>(service: T): T {
  return (service as Record<symbol, T> | undefined)?.[Symbol.for('cordis.original')] ?? service
}

/** `path` is `service` or `service.method`. */
export function lacks(ctx: Context, path: string): boolean {
  const [name, method] = path.split('.')
  const service = ctx.get(name!) as Record<string, unknown> | undefined
  return (method === undefined ? service : service?.[method]) === undefined
}
