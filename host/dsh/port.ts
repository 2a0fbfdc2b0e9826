/** What Great Plan needs from DSH. Nothing outside `host/dsh` calls DSH. */
import type { Catalog, Failure, Feature, ModelChoice, Permission, Preset, Unavailable, Usage } from '../contract.ts'
import type { ContextSize } from './port/context.ts'
import type { Files } from './port/files.ts'
import type { Histories, Neighbours, SessionHistory } from './port/history.ts'
import type { Entry, Halt, Image, PlanEntry, UserMessage } from './port/log.ts'
import type { RunConfined } from './port/program.ts'
import type { ShellOrder, ShellResult } from './port/shell.ts'
import type { ActionListener, SessionWork } from './port/work.ts'

export type * from './port/context.ts'
export type * from './port/history.ts'
export * from './port/log.ts'
export type * from './port/program.ts'
export type * from './port/shell.ts'
export type * from './port/work.ts'

export type Dispose = () => void

/** The permission under which a model reviews each call. Its sandbox mode and policy alone would be full access. */
export const REVIEWED_PERMISSION = 'auto'

/** How long `Session.review` waits. Another plugin can hold a review between two states for ever. */
export const REVIEW_WAIT_MS = 3000

/** A review that is waiting for an answer. Whoever answers first wins, and every tab's card closes. */
export interface Review {
  /** Runs `work`. Whoever answers meanwhile, the planning turn does not move past the review until it ends. */
  hold<T>(work: () => Promise<T>): Promise<T>
  /** The native approval. False if someone else answered first. */
  approve(): Promise<boolean>
  /** Answers "keep planning" with this text. False if someone else answered first. */
  sendBack(feedback: string): Promise<boolean>
  /**
   * Tells the planner that the plan is handed off, and asks the turn to stop before it makes another request. False,
   * stopping nothing, if late.
   */
  claim(): Promise<boolean>
}

export interface Location {
  /** Where the session works now. */
  directory: string
  /** Where it began, which bounds `workspace-write`. */
  project: string
  /** Null unless the session belongs to a workspace at exactly `project`. */
  workspaceId: string | null
}

export interface Outgoing {
  /**
   * Starts with `great-plan-`. Recorded with the message, so that it can be found, and is never taken for the user's
   * words.
   */
  deliveryId: string
  text: string
  images: Image[]
  /** Follows it under the plugin's own source, in the same write to disk. The chat shows `summary`. */
  follower?: { text: string; summary: string }
}

/** A session with a live agent. */
export interface Session extends SessionHistory, SessionWork {
  readonly id: string
  readonly files: Files
  running(): boolean
  entries(): readonly Entry[]
  /** Calls `listener` after each log event, model request and change of `running`. It must not write to the session. */
  watch(listener: () => void): Dispose
  /** Resolves once the log so far is on disk. */
  flush(): Promise<void>
  /**
   * The review of the latest plan, if it is waiting for an answer. While one is being raised or settled, this waits:
   * undefined means that the verdict is in the log, the turn is over, or `REVIEW_WAIT_MS` has passed.
   */
  review(): Promise<Review | undefined>
  /** Asks the turn to stop. Queued messages stay queued and do not run. */
  stop(): void
  /** Stops the turn likewise, and has the log say that it was Great Plan's doing, and why. */
  halt(halt: Halt): void

  /** The user's messages that the model has not seen yet, in the order they would run. */
  queued(): UserMessage[]
  /** Takes a message out of the queue, if it is still there. */
  withdraw(messageId: string): void
  /** Sends a message as the user to an idle session. It is in the first request, even if others are queued. */
  send(message: Outgoing): Promise<void>
  /** Logs a message as the user before the running turn's next step, in the same write to disk as what precedes it. */
  inject(message: Omit<Outgoing, 'images'>): Dispose
  /** Says this as if the user had typed it: before the running turn's next step, or else in a new turn. */
  steer(text: string): void
  /** Begins a turn of an idle session with plugin-sourced text, which is logged as a `reminder` with this id. */
  wake(text: string, summary: string, id: string): void
  /** Appends a `COMMANDS.link` card. */
  addCard(text: string): void
  rename(title: string): Promise<void>
  /** Does nothing if the session has a goal. Starts no rounds. */
  storePausedGoal(objective: string): void
  /** These two do nothing unless the session's goal is this one, and paused. */
  completePausedGoal(objective: string): void
  clearPausedGoal(objective: string): void

  /** Null on a host without presets. */
  preset(): string | null
  location(): Location
  /** Whether the user has archived it. DSH then runs no turn there. */
  archived(): boolean
  hasTool(name: string): boolean
  /**
   * Runs a command in its directory and sandbox, asking no approval. Nothing that it started outlives it, and what a
   * killed DSH left running is ended first.
   */
  shell(command: string, order: ShellOrder): Promise<ShellResult>
  /** True also while a switch into plan mode is pending, false while a switch out of it is. */
  inPlanMode(): boolean
  /** Whether its preset has plan mode. */
  canPlan(): boolean
  setPlanMode(active: boolean): void
  /** The composer's model. */
  model(): Promise<ModelChoice>
  /** For this session only: the saved default stays as it is. */
  selectModel(choice: ModelChoice): Promise<void>
  /** Whether the model's context or the queue holds an image. With a plan, the history before it does not count. */
  hasImages(from?: PlanEntry): boolean
  /** Null on a host without permissions. */
  permission(): Permission | null
  /** As it was when this entry was logged. */
  permissionAt(seq: number): Permission | null
  /** Sets exactly this sandbox mode and approval policy. */
  setPermission(permission: Permission): void

  canSummarize(): boolean
  /** Needs an open turn. Refuses with `nothing-to-compact`, `compaction-busy` or `summary-failed`. */
  summarizeBefore(plan: PlanEntry, signal: AbortSignal): Promise<void>
  /** A summary has taken the place of the entries up to this seq. It is -1 if there has been none. */
  summarizedThrough(): number
  /** Opens a turn on an idle session, runs `work` and closes it, with no model request. The queue stays as it was. */
  inEmptyTurn<T>(work: (turnStopped: AbortSignal) => Promise<T>): Promise<T>
  contextSize(plan: PlanEntry): Promise<ContextSize>
  /** Tokens that a new session here, with this preset, spends before its first message. */
  startingTokens(preset: string | null): Promise<number>
  /** Whether the next request will hold this text verbatim. `submittedAs` is the call that it was the plan of. */
  holds(text: string, submittedAs?: Pick<PlanEntry, 'callId' | 'rootCallId'>): boolean
  /** Appends plugin-sourced context. Only legal from an `afterCompaction`, `beforeStep` or `beforeTurn` listener. */
  remind(text: string, summary: string, id?: string): void
}

/** Durable JSON by key. It validates nothing; a resolved write survives a kill. */
export interface Table {
  /** Set if the table could not be read. It then looks empty, and every write fails. */
  damage?: Failure
  /** Of a table with a file for each record: the files that could not be read, by key. */
  damagedFiles?: ReadonlyMap<string, string>
  get(key: string): unknown
  entries(): Iterable<[string, unknown]>
  put(key: string, value: unknown): Promise<void>
  delete(key: string): Promise<void>
}

export type Tables = Record<
  'settings' | 'choices' | 'receipts' | 'compaction' | 'revisions' | 'runs' | 'olderRuns',
  Table
>

export interface Command {
  name: string
  description: string
  /** Shown in the composer; absent for a command without arguments. */
  hint?: string
  run(session: Session, input: string, signal: AbortSignal): Promise<{ ok: boolean; text: string }>
}

export interface Tool {
  name: string
  description: string
  parameters: object
  /** It waits for the calls before it in the same message, and those after it wait for it. */
  runsAlone?: boolean
  /** What it throws reaches the model as a failed call. `signal` is aborted when the turn is stopped. */
  run(args: unknown, session: Session, signal: AbortSignal): string | Promise<string>
}

/** Registrations last until the plugin unloads. */
export interface Dsh extends Histories, Neighbours {
  /** Methods behind a feature that is listed here refuse with `unsupported-host`, or register nothing. */
  unavailable(): Unavailable[]
  /** Revives the session if it is cold, which starts nothing. Undefined only if it surely is no top-level session. */
  open(sessionId: string): Promise<Session | undefined>
  /**
   * Creates a blank session, or adopts the blank one with this id. The host may pick another id: use the result's.
   * It joins whichever workspace has the project now, if `location` had one.
   */
  create(request: { sessionId: string; location: Location; preset: string | null }): Promise<Session>
  /** What can be told of a session without waking it. Its subagents' work counts as its own. */
  glance(sessionId: string): { atWork: boolean; archived: boolean }
  /** Of every session, waking none. */
  sessionIds(): Promise<Set<string>>
  catalog(): Promise<Catalog>
  presets(): Promise<Preset[]>
  permissions(): Permission[]
  /** What a new session gets. */
  defaultPermission(): Permission | null
  /** `data` is base64. */
  readImage(image: Image): Promise<{ mediaType: string; data: string }>
  /** The tokens of a user message with this text. */
  countTokens(text: string): number
  /** Disposing frees its name at once. */
  addCommand(command: Command): Dispose
  /** For every agent. If DSH refuses it, `features` become unavailable. Disposing frees its name at once. */
  addTool(tool: Tool, features: Feature[]): Dispose
  /** For the top-level sessions that `isFor` picks, now and as each turn starts, and not for their subagents. */
  addSessionTool(tool: Tool, isFor: (session: Session) => boolean): void
  /**
   * Calls `listener` when a top-level session or its subagents start or stop, when it asks, calls a tool, hears from
   * the user or changes its to-dos, and when DSH sums up a turn's changes. It is called once for each session that is live now.
   */
  onProgress(listener: (session: Session) => void): void
  /** Calls `listener` with the top-level session as each request of a subagent, at any depth, begins and is answered. */
  onSubagentUsage(listener: (sessionId: string, usage: Usage) => void): void
  /** A system prompt section just after DSH's plan policy. The text has no `{{`; empty leaves it out. */
  addGuidance(text: (session: Session) => string): void
  /** Calls `listener` when an agent submits a plan. It must not write to the session. */
  afterPlan(listener: (sessionId: string) => void): void
  /** Calls `listener` before every model request, retries included, of a top-level session that has been compacted. */
  afterCompaction(listener: (session: Session) => void): void
  /** Calls `listener` before each step of a top-level session. */
  beforeStep(listener: (session: Session) => void): void
  /**
   * Calls `listener` as a top-level session's turn begins. `byBackground` means that only a subagent or a job woke it;
   * the answer `sleep` then ends the turn with no request, and leaves the reports for the next one. The turn logs
   * nothing that it was told until `listener` has answered.
   */
  beforeTurn(listener: (session: Session, byBackground: boolean) => Promise<'sleep' | undefined>): void
  /**
   * Asks `listener` before each model request of any agent, retries included. It gets the top-level session, and how
   * often in a row the agent has made its last call. An agent that it halts makes no request, and loses no message.
   */
  beforeRequest(listener: (session: Session, repeats: number) => Halt | undefined): void
  /** Asks `listener`, with the top-level session, how many more tries any agent's request gets if its reply is malformed. */
  retryMalformed(listener: (session: Session) => number): void
  /**
   * Holds each action of any agent, and then its result, until `listener` has answered. That gets the top-level session,
   * also for a subagent's action. An action that waits for the user ends for that time, and begins again afterwards.
   */
  aroundActions(listener: ActionListener<Session>): void
  runConfined: RunConfined
  /** The folder in which DSH keeps its own data. */
  home(): string
  /** For Settings and the bug report. */
  warn(message: string): void
}
