// A DSH in memory whose every wait is a point where the scheduler may run something else, fail, or crash the host.
import { tmpdir } from 'node:os'
import { Operations } from '../../host/execution/operations.ts'
import { follow } from '../../host/execution/runs/follow.ts'
import { Live } from '../../host/execution/runs/live.ts'
import { Receipts } from '../../host/storage/receipts.ts'
import { Revisions } from '../../host/storage/revisions.ts'
import { Runs } from '../../host/storage/runs.ts'
import { Preferences } from '../../host/storage/preferences.ts'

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
  readonly receipts = new Map()
  readonly runs = new Map()
  /** The sessions in which the plan reached the model, once for each time. */
  readonly executions: string[] = []
}

export class SimulatedHost {
  readonly sessions = new Map<string, SimulatedSession>()
  readonly services
  readonly disk: Disk
  crashed = false
  /** Whether the end of a turn is told to the plugin. */
  follows = false
  readonly #turn: (canFail: boolean) => Promise<void>

  /** `turn` resolves when it is the caller's turn, and rejects to inject a failure. */
  constructor(disk: Disk, turn: (canFail: boolean) => Promise<void>) {
    this.disk = disk
    this.#turn = turn
    const dsh = {
      unavailable: () => [],
      open: id => this.wait().then(() => this.load(id)),
      create: async ({ sessionId }) => {
        await this.wait()
        const session = this.load(sessionId) ?? this.add(sessionId)
        await this.wait()
        return session
      },
      sessionIds: async () => new Set(disk.sessions.keys()),
      catalog: async () => ({
        providers: [{ id: 'p', models: ['planner', 'executor'].map(id => ({ id, efforts: [], takesImages: true })) }],
      }),
      permissions: () => [DEFAULT_PERMISSION, WIDE_PERMISSION],
      defaultPermission: () => DEFAULT_PERMISSION,
      warn: () => {},
    }
    this.services = {
      dsh,
      operations: new Operations(),
      steering: new Operations(),
      live: new Live(),
      runs: new Runs(
        memoryTable(disk.runs, () => this.wait()),
        dsh.warn,
      ),
      preferences: new Preferences({ settings: memoryTable(), choices: memoryTable() }, dsh.warn),
      revisions: new Revisions(memoryTable(), dsh.warn),
      receipts: new Receipts(
        memoryTable(disk.receipts, () => this.wait()),
        dsh.warn,
      ),
      compactor: { instant: () => this.wait().then(() => ({ before: 2, after: 1 })) },
    }
  }

  /** Nothing that was waiting when the host crashed ever goes on. */
  async wait(canFail = true): Promise<void> {
    const [turn] = await Promise.allSettled([this.crashed ? NO_END : this.#turn(canFail)])
    if (this.crashed) await NO_END
    if (turn.status === 'rejected') throw turn.reason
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
    session.log({ type: 'turn-end', reason: 'interrupted' })
    return session
  }
}

class SimulatedSession {
  readonly id: string
  readonly state
  readonly #host: SimulatedHost
  readonly #listeners = new Set<() => void>()
  #running = false
  #stopping = false
  #injected = []
  #leaving = false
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
    this.state.log.push({ ...entry, seq: this.state.log.length })
    for (const listener of this.#listeners) listener()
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
  async #finishTurn(messages): Promise<void> {
    await this.#host.wait(false)
    if (messages && !this.#stopping) {
      for (const message of this.#injected) this.log({ type: 'message', message })
      if (this.state.log.findLast(entry => entry.type === 'plan-mode')?.active)
        this.log({ type: 'plan-mode', active: false })
      this.log({ type: 'step' })
      for (const message of messages) this.log({ type: 'message', message })
      await this.#host.wait(false)
      this.#persist()
      this.#host.disk.executions.push(this.id)
      if (messages[0]?.text.includes('finish_phase')) this.log({ type: 'report', status: 'done', notes: '' })
    }
    await this.#host.wait(false)
    this.#running = this.#stopping = false
    this.log({ type: 'turn-end', reason: 'completed' })
    if (this.#host.follows) follow(this.#host.services, this, undefined)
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
      return this.#finishTurn(taken ? [message] : undefined)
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
  }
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
  yieldToRequest = async () => {}
  rename = () => this.#host.wait()
  storePausedGoal = goal => {
    this.state.goal ??= goal
  }
  preset = () => null
  location = () => ({ directory: tmpdir(), project: tmpdir(), workspaceId: null })
  inPlanMode = () => !this.#leaving && (this.state.log.findLast(entry => entry.type === 'plan-mode')?.active ?? false)
  setPlanMode = active => this.log({ type: 'plan-mode', active })
  model = () => this.#host.wait().then(() => this.#model)
  selectModel = model =>
    this.#host.wait().then(() => {
      this.#model = model
    })
  turns = () => []
  asking = () => false
  timeOf = () => 0
  modelAt = () => undefined
  tracksChanges = () => false
  hasImages = () => false
  holds = () => true
  permission = () => this.state.permission
  setPermission = permission => {
    this.state.permission = permission
  }
  inEmptyTurn = work => work(new AbortController().signal)
}
