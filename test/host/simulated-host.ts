// A DSH in memory whose every wait is a point where the scheduler may run something else, fail, or crash the host.
import { tmpdir } from 'node:os'
import { resolve } from 'node:path'
import { briefPlanner } from '../../host/approval/planner.ts'
import { createRegistry } from '../../host/compaction/registry.ts'
import { createServices } from '../../host/services.ts'
import { migrate } from '../../host/migrate/migrate.ts'
import { listen } from '../../host/runs/listen.ts'
import { runUnconfined } from './commits/unconfined.ts'

export const DEFAULT_PERMISSION = { id: 'narrow', sandbox: 'workspace-write', approval: 'ask' }
export const WIDE_PERMISSION = { id: 'wide', sandbox: 'danger-full-access', approval: 'never' }
const NO_END = new Promise<never>(() => {})

export function memoryTable(rows = new Map(), wait = async () => {}) {
  return {
    get: key => rows.get(key),
    entries: () => rows.entries(),
    put: (key, value) => wait().then(() => void rows.set(key, structuredClone(value))),
    delete: key => wait().then(() => void rows.delete(key)),
  }
}

/** What outlives a crash. */
export class Disk {
  readonly sessions = new Map<string, any>()
  readonly settings = new Map()
  readonly receipts = new Map()
  readonly runs = new Map()
  readonly olderRuns = new Map()
  readonly revisions = new Map()
  readonly archived = new Set<string>()
  /** The sessions in which the plan reached the model, once for each time. */
  readonly executions: string[] = []
  /** Whether each coming check passes, and what befalls each coming turn of an executor. Then all goes well. */
  readonly checks: boolean[] = []
  readonly mishaps: ('outage' | 'silence')[] = []
  /** The sessions in which a check has passed. */
  readonly passed = new Set<string>()
  readonly home: string
  readonly directory: string

  constructor(home = `${tmpdir()}/great-plan-simulated-home`, directory = tmpdir()) {
    this.home = home
    this.directory = directory
  }
}

export class SimulatedHost {
  readonly sessions = new Map<string, SimulatedSession>()
  services
  readonly tables
  readonly disk: Disk
  crashed = false
  /** Whether the last write of a run failed. */
  saveFailed = false
  onProgress
  beforeTurn
  beginAction
  beforeRequest
  readonly tools = new Map()
  checksRunning = 0
  readonly #schedule: (canFail: boolean) => Promise<void>

  /** `schedule` resolves when the caller may go on, and rejects to inject a failure. */
  constructor(disk: Disk, schedule: (canFail: boolean) => Promise<void>) {
    this.disk = disk
    this.#schedule = schedule
    const dsh = {
      unavailable: () => [],
      open: id => this.wait().then(() => this.load(id)),
      create: async ({ sessionId, location }) => {
        await this.wait()
        const session = this.load(sessionId) ?? this.add(sessionId)
        if (location.directory !== disk.directory) session.state.directory = location.directory
        await this.wait()
        return session
      },
      glance: id => ({ atWork: this.sessions.get(id)?.running() ?? false, archived: disk.archived.has(id) }),
      sessionIds: async () => new Set(disk.sessions.keys()),
      catalog: async () => ({
        providers: [{ id: 'p', models: ['planner', 'executor'].map(id => ({ id, efforts: [], takesImages: true })) }],
      }),
      permissions: () => [DEFAULT_PERMISSION, WIDE_PERMISSION],
      defaultPermission: () => DEFAULT_PERMISSION,
      countTokens: text => text.length,
      addSessionTool: tool => this.tools.set(tool.name, tool),
      onProgress: listener => (this.onProgress = listener),
      onSubagentUsage: () => {},
      beforeTurn: listener => (this.beforeTurn = listener),
      afterPlan: () => {},
      beforeRequest: listener => (this.beforeRequest = listener),
      retryMalformed: () => {},
      aroundActions: listener => (this.beginAction = listener),
      runConfined: runUnconfined,
      home: () => disk.home,
      warn: () => {},
    }
    const saving = () =>
      this.wait().then(
        () => (this.saveFailed = false),
        error => {
          this.saveFailed = true
          throw error
        },
      )
    this.tables = {
      ...Object.fromEntries(['choices', 'compaction'].map(name => [name, memoryTable()])),
      settings: memoryTable(disk.settings),
      runs: memoryTable(disk.runs, saving),
      olderRuns: memoryTable(disk.olderRuns, () => this.wait()),
      receipts: memoryTable(disk.receipts, () => this.wait()),
      revisions: memoryTable(disk.revisions, () => this.wait()),
    }
    this.#start(dsh, { tables: this.tables, unmigrated: null })
  }

  /** Starts over as the plugin does, with the migration first. */
  async migrate(): Promise<void> {
    const { dsh } = this.services
    this.#start(dsh, await migrate(dsh, this.tables))
  }

  #start(dsh, { tables, unmigrated }): void {
    this.services = createServices(dsh, tables, createRegistry(), unmigrated)
    this.services.compactor = { instant: () => this.wait().then(() => ({ before: 2, after: 1 })) }
    listen(this.services, (session, byBackground) => briefPlanner(this.services, session, byBackground))
  }

  /** Does `work` as a command of this session, or with `paths` as an edit by a file tool. */
  async act(session, work: () => unknown, paths?: string[]): Promise<void> {
    const { directory } = session.location()
    const action = { directory, paths: paths?.map(path => resolve(directory, path)) }
    const end = await this.beginAction(session, action, new AbortController().signal)
    await work()
    if (this.crashed) await NO_END
    await end()
  }

  /** Waits until every run has taken the checkpoints and the steps that are due. */
  async atRest(): Promise<void> {
    const { runs, engine } = this.services
    for (const { ref } of runs.list()) await engine.checkpointed(ref).then(() => engine.caughtUp(ref))
  }

  /** Nothing that was waiting when the host crashed ever goes on. */
  async wait(canFail = true): Promise<void> {
    const [outcome] = await Promise.allSettled([this.crashed ? NO_END : this.#schedule(canFail)])
    if (this.crashed) await NO_END
    if (outcome.status === 'rejected') throw outcome.reason
  }

  add(id: string, state = { log: [], queue: [], permission: DEFAULT_PERMISSION, goal: null }): SimulatedSession {
    const session = new SimulatedSession(this, id, state)
    this.sessions.set(id, session)
    return session
  }

  load(id: string): SimulatedSession | undefined {
    const stored = this.disk.sessions.get(id)
    if (this.sessions.has(id) || !stored) return this.sessions.get(id)
    const session = this.add(id, structuredClone(stored))
    // Loading a session tells nobody.
    const { log } = session.state
    if (log.findLast(({ type }) => type !== 'card')?.type !== 'turn-end')
      log.push({ type: 'turn-end', at: 0, reason: 'interrupted', seq: log.length })
    return session
  }
}

/** A log's turns. Its `turn-end` may say what the turn did; by default it changed something. */
export function turnsIn(log) {
  const ends = log.filter(({ type }) => type === 'turn-end')
  const open = log.findLast(({ type }) => type !== 'card')?.type === 'turn-end' ? [] : [{ seq: Infinity }]
  return [...ends, ...open].map(({ seq, acted = true, did }, index) => ({
    number: index + 1,
    startSeq: (ends[index - 1]?.seq ?? -1) + 0.5,
    endSeq: seq,
    actedSeq: acted ? seq : -1,
    edits: [],
    spans: [],
    ...did,
  }))
}

class SimulatedSession {
  readonly id: string
  readonly state
  /** What its model does in a turn, before any report. */
  work
  readonly #host: SimulatedHost
  readonly #listeners = new Set<() => void>()
  #running = false
  #stopping = false
  #halt
  #turn = new AbortController()
  #injected = []
  #leaving = false
  #requestedAt = -1
  #model = { provider: 'p', model: 'planner' }
  #answer: ((approved: boolean) => void) | undefined
  #settled: Promise<unknown> = Promise.resolve()
  #held: Promise<unknown> | undefined

  constructor(host: SimulatedHost, id: string, state) {
    this.#host = host
    this.id = id
    this.state = state
  }

  log(entry): void {
    this.state.log.push({ ...entry, seq: this.state.log.length, time: Date.now() })
    this.#tell()
  }

  #tell(): void {
    for (const listener of this.#listeners) listener()
    queueMicrotask(() => this.#host.crashed || this.#host.onProgress(this))
  }

  /** Plans up to a pending review. */
  raiseReview(plan: string): void {
    this.#running = true
    this.log({ type: 'plan-mode', active: true })
    this.log({ type: 'plan', callId: 'call', rootCallId: 'call', plan, origin: { kind: 'review' } })
    this.#persist()
    const verdict = new Promise<boolean>(resolve => {
      this.#answer = resolve
    }).then(async approved => {
      await Promise.allSettled([this.#held])
      await this.#host.wait(false)
      this.#leaving = approved
      this.log({ type: 'verdict', approved, feedback: '' })
      return approved
    })
    this.#settled = verdict
    void verdict.then(approved => this.#finishTurn(approved ? [] : undefined))
  }

  /** The native card. */
  answer(approved: boolean): boolean {
    const answer = this.#answer
    this.#answer = undefined
    answer?.(approved)
    return answer !== undefined
  }

  /** Like DSH, logs the messages and the step, flushes, and only then calls the model. */
  async #finishTurn(messages, report?): Promise<void> {
    await this.#host.wait(false)
    const refused = this.archived()
    const mishap = report ? this.#host.disk.mishaps.shift() : undefined
    if (messages && !this.#stopping && !refused) {
      for (const message of this.#injected) this.log({ type: 'message', message })
      if (this.state.log.findLast(entry => entry.type === 'plan-mode')?.active)
        this.log({ type: 'plan-mode', active: false })
      this.log({ type: 'step' })
      for (const message of messages) this.log(message.type ? message : { type: 'message', message })
      await this.#host.wait(false)
      this.#persist()
      this.#requestedAt = this.state.log.length
      this.#tell()
      if (messages.every(({ deliveryId }) => deliveryId)) this.#host.disk.executions.push(this.id)
      await this.#host.wait(false)
      if (this.work) await this.work()
      if (report && !mishap) await this.#report(report)
      this.#persist()
    }
    await this.#host.wait(false)
    const reason = refused ? 'blocked' : this.#stopping ? 'aborted' : 'completed'
    const halt = this.#halt
    this.#running = this.#stopping = false
    this.#halt = undefined
    this.#turn = new AbortController()
    const outage = mishap === 'outage' && reason === 'completed'
    this.log({
      type: 'turn-end',
      at: 0,
      reason,
      ...(halt && { halt }),
      ...(outage && { at: Date.now(), reason: 'error', outage: { retryAfterMs: 1500 } }),
    })
  }

  /** Tries again for as long as the tool says that it may. */
  async #report(report): Promise<void> {
    if (this.#stopping) return
    try {
      await this.#host.tools.get('finish_phase').run(report, this, this.#turn.signal)
      this.log({ type: 'report', ...report })
    } catch (error) {
      if (error.message.includes('Tries left')) await this.#report(report)
    }
  }

  async shell(_command, { signal }) {
    const { disk } = this.#host
    this.#host.checksRunning++
    await this.#host.wait().finally(() => this.#host.checksRunning--)
    const passes = !signal.aborted && (disk.checks.shift() ?? true)
    if (passes) disk.passed.add(this.id)
    const printed = { text: '', truncated: false }
    return { exitCode: passes ? 0 : 1, aborted: signal.aborted, stdout: printed, stderr: printed }
  }

  wake(_text, _summary, id): void {
    this.#running = true
    void this.#finishTurn([{ type: 'reminder', id }], { status: 'done', notes: `<notes of ${this.id}>` })
  }

  /** The user says something to an idle session, whose model may then report. */
  async chat(text: string, report?): Promise<void> {
    this.#running = true
    this.#tell()
    await this.#host.wait(false)
    await this.#host.beforeTurn(this, false)
    await this.#finishTurn([{ id: text, text, images: [] }], report)
  }

  #persist(): void {
    this.#host.disk.sessions.set(this.id, structuredClone(this.state))
  }

  async review() {
    if (!this.#answer) return void (await this.#settled)
    return {
      hold: work => (this.#held = work()),
      approve: async () => this.answer(true),
      claim: async () => {
        const claimed = this.answer(false)
        if (claimed) this.stop()
        return claimed
      },
    }
  }

  async send({ deliveryId, text }): Promise<void> {
    await this.#host.wait()
    const message = { id: `${deliveryId}-${this.state.log.length}`, deliveryId, text, images: [] }
    this.state.queue.push(message)
    this.#running = true
    void this.#host.wait(false).then(() => {
      // DSH writes in the background too, so a merely queued message can reach the disk.
      this.#persist()
      const taken = this.state.queue.includes(message)
      this.withdraw(message.id)
      return this.#finishTurn(
        taken ? [message] : undefined,
        text.includes('finish_phase') && { status: 'done', notes: `<notes of ${deliveryId}>` },
      )
    })
    // Accepted, and yet the caller may be told otherwise.
    await this.#host.wait()
  }

  async flush(): Promise<void> {
    await this.#host.wait()
    // A flush that carries the message to disk has delivered it, even if the host dies before calling the model.
    this.#persist()
  }

  watch(listener) {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  running = () => this.#running
  entries = () => this.state.log
  stop = () => {
    this.#stopping = this.#running
    if (this.#running) this.#turn.abort()
  }
  halt = halt => {
    this.#halt = halt
    this.stop()
  }
  isStopping = () => this.#stopping
  queued = () => [...this.state.queue]
  withdraw = id => {
    this.state.queue = this.state.queue.filter(message => message.id !== id)
  }
  inject = ({ deliveryId, text }) => {
    this.#injected = [{ id: deliveryId, deliveryId, text, images: [] }]
    return () => {
      this.#injected = []
    }
  }

  addCard = text => this.log({ type: 'card', text })
  requestedAfter = seq => this.#requestedAt > seq
  archived = () => this.#host.disk.archived.has(this.id)
  delegating = () => false
  hasJobs = () => false
  stopSubagents = () => {}
  hasHaltedSubagents = () => false
  resumeSubagents = () => {}
  activity = () => ({})
  canPlan = () => true
  remind = () => {}
  startingTokens = async () => 0
  permissionAt = () => this.state.permission
  rename = () => this.#host.wait()
  storePausedGoal = goal => {
    this.state.goal ??= goal
  }
  completePausedGoal = () => {
    this.state.goal = 'complete'
  }
  clearPausedGoal = () => {
    this.state.goal = null
  }
  preset = () => null
  location = () => ({
    directory: this.state.directory ?? this.#host.disk.directory,
    project: this.#host.disk.directory,
    workspaceId: null,
  })
  inPlanMode = () => !this.#leaving && (this.state.log.findLast(entry => entry.type === 'plan-mode')?.active ?? false)
  setPlanMode = active => this.log({ type: 'plan-mode', active })
  model = () => this.#host.wait().then(() => this.#model)
  selectModel = model =>
    this.#host.wait().then(() => {
      this.#model = model
    })
  turns = () => turnsIn(this.state.log)
  requests = () => this.state.requests ?? []
  asking = () => false
  timeOf = seq => this.state.log[seq]?.time ?? 0
  modelAt = () => undefined
  tracksChanges = () => false
  hasImages = () => false
  holds = () => true
  summarizedThrough = () => -1
  permission = () => this.state.permission
  setPermission = permission => {
    this.state.permission = permission
  }
  inEmptyTurn = work => work(new AbortController().signal)
}
