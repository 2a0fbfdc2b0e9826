/** A plan in phases on the simulated host, with real files and checkpoints, and a user who has only the endpoints. */
import { beforeFileChange } from './writes.ts'
import * as fs from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { setImmediate as tick } from 'node:timers/promises'
import { onTestFinished } from 'vitest'
import { changesHandlers } from '../../../host/api/changes.ts'
import { commentHandlers } from '../../../host/api/comments.ts'
import { checkHandlers } from '../../../host/api/checks.ts'
import { commitHandlers } from '../../../host/api/commits.ts'
import { dispatcher } from '../../../host/api/dispatch.ts'
import { editHandlers } from '../../../host/api/edits.ts'
import { planHandlers } from '../../../host/api/endpoints.ts'
import { plansHandlers } from '../../../host/api/plans.ts'
import { revisionHandlers } from '../../../host/api/revision.ts'
import { runHandlers } from '../../../host/api/runs.ts'
import { trialHandlers } from '../../../host/api/trials.ts'
import { undoHandlers } from '../../../host/api/undo.ts'
import { recover } from '../../../host/runs/recovery.ts'
import { project } from '../checkpoints/project.ts'
import { Disk, SimulatedHost } from '../simulated-host.ts'

export const modelNamed = (model: string) => ({ provider: 'p', model })
const MODELS = ['planner', 'executor', 'other', 'third', 'stronger']
const AREAS = [
  planHandlers,
  revisionHandlers,
  runHandlers,
  trialHandlers,
  editHandlers,
  checkHandlers,
  changesHandlers,
  commentHandlers,
  undoHandlers,
  commitHandlers,
  plansHandlers,
]
const CHECKPOINT_CALLS = ['take', 'fingerprint', 'isCrowded', 'prune', 'inspect']
const READER_CALLS = ['compare', 'edited', 'between', 'read', 'patch', 'vanished', 'unseen', 'filesIn']
const UNDOER_CALLS = ['preview', 'prepare', 'restore']
const HEAD_CALLS = ['headOf', 'commitsSince']

const isPlanner = (sessionId: string) => sessionId.startsWith('source')

export const planText = (count: number): string =>
  `# Plan\n${Array.from({ length: count }, (_, at) => `\n## Phase ${at + 1}: Work\n\nDo part ${at + 1}.\n`).join('')}`

/** Every file and folder outside `.git`, each file with its text. A file that vanishes meanwhile is left out. */
function contentsOf(directory: string, encoding: BufferEncoding = 'utf8'): Record<string, string | null> {
  const walk = (folder: string) =>
    fs.readdirSync(join(directory, folder), { withFileTypes: true }).flatMap(entry => {
      const path = join(folder, entry.name)
      if (entry.name === '.git') return []
      try {
        return entry.isDirectory()
          ? [[path, null], ...walk(path)]
          : [[path, fs.readFileSync(join(directory, path), encoding)]]
      } catch (error) {
        if (error.code === 'ENOENT') return []
        throw error
      }
    })
  return Object.fromEntries(walk(''))
}

function replaceContents(directory: string, contents: Record<string, string | null>): void {
  for (const name of fs.readdirSync(directory))
    if (name !== '.git') fs.rmSync(join(directory, name), { recursive: true })
  for (const [path, text] of Object.entries(contents)) {
    if (text === null) fs.mkdirSync(join(directory, path))
    else fs.writeFileSync(join(directory, path), text, 'latin1')
  }
}

/** What an executor was started with. */
interface Start {
  sessionId: string
  /** Its run's number, its position and its attempt, joined by `-`. */
  slot: string
  model: string
  text: string
  /** Whether it has called `finish_phase` with `done`. */
  hasReported?: boolean
  /** The commands that ran in its session. */
  checks: string[]
}

export class World {
  readonly project = project({ 'shared': 'original', 'old-1': '1', 'old-2': '2', 'old-3': '3', 'old-4': '4' })
  readonly disk = new Disk(this.project.home, this.project.directory)
  host: SimulatedHost
  readonly starts: Start[] = []
  /** How many turns have been asked of executors since the last boot. */
  turns = 0
  /** How each coming turn of an executor goes. After those, each reports `done`. */
  readonly endings: ('silent' | 'blocked' | 'stopped' | 'outage' | 'endless')[] = []
  /** How long a provider that is out asks to be left alone. */
  outageMs = 5
  /** This many of the coming hand-offs fail before their message is sent. */
  stalls = 0
  /** A file of the project that the host cannot replace or delete. */
  lockedFile: string | undefined
  /** Hears of each write of a run's record or of a project's file, at a moment at which DSH could die. */
  onWrite: ((write: string, run?) => void) | undefined
  /** Hears of each change that would wake a page. */
  onChange: (() => void) | undefined
  #handle
  #busy = 0
  readonly #held = new Set()

  constructor() {
    onTestFinished(() => this.close())
    beforeFileChange((call, absolute) => {
      const path = relative(this.project.directory, absolute)
      if (path.startsWith('..')) return
      this.onWrite?.(`${call} ${path}`)
      if (path === this.lockedFile) throw new Error(`EPERM: ${call} ${path}`)
    })
  }

  /** Approves a plan of `count` phases for a new session. `request` is added to that of `execute`. */
  static async started(count: number, request = {}, prepare = (_world: World) => {}): Promise<World> {
    const world = new World()
    await world.planned(count)
    prepare(world)
    await world.execute(count, request)
    return world
  }

  async planned(count: number): Promise<void> {
    await this.restart()
    this.host.add('source').raiseReview(planText(count))
  }

  async execute(count: number, request = {}) {
    const { review } = (await this.get('status', { sessionId: 'source' })).plan
    const phases = Array.from({ length: count }, (_, position) => [position])
    return this.click('execute', { review, route: 'fresh', model: modelNamed('executor'), phases, ...request })
  }

  /** Kills the host, so that none of its timers or waits does anything more. */
  close(): void {
    if (!this.host) return
    this.host.crashed = true
    void this.host.services.engine.stop()
  }

  /** Starts DSH anew, and waits for its recovery. No session is read. */
  async restart(): Promise<void> {
    this.close()
    const host = (this.host = new SimulatedHost(this.disk, () => tick()))
    const { services } = host
    const models = MODELS.map(id => ({ id, name: id, efforts: [], takesImages: true }))
    services.dsh.catalog = async () => ({ providers: [{ id: 'p', models }] })
    const handlers = AREAS.map(area => area(services, () => ({ unavailable: [], warnings: [] })))
    this.#handle = dispatcher(Object.assign({}, ...handlers), message => {
      throw new Error(message)
    })
    this.turns = 0
    this.#busy = 0
    this.instrument(host)
    await recover(services)
    await this.rest()
  }

  /** All that would be left if DSH died now. */
  remains() {
    const { sessions, runs } = this.disk
    const [files, home] = [this.project.directory, this.project.home].map(folder => contentsOf(folder, 'latin1'))
    return { sessions: new Map(sessions), runs: new Map(runs), files, home }
  }

  /** Goes back to what `remains` gave, with DSH dead. */
  diedWith(remains: ReturnType<World['remains']>): void {
    this.close()
    for (const name of ['sessions', 'runs']) {
      this.disk[name].clear()
      for (const [key, value] of remains[name]) this.disk[name].set(key, structuredClone(value))
    }
    replaceContents(this.project.directory, remains.files)
    replaceContents(this.project.home, remains.home)
  }

  files = () => contentsOf(this.project.directory)
  ask = (endpoint: string, payload = {}) => this.#handle(endpoint, payload)

  async get(endpoint: string, payload = {}) {
    const reply = await this.ask(endpoint, payload)
    if (!reply.ok) throw new Error(`${endpoint} was refused: ${JSON.stringify(reply.failure)}`)
    return reply.value
  }

  /** Sends a request, and waits for all that follows from it. Gives the code with which it was refused, if it was. */
  async click(endpoint: string, payload = {}): Promise<string | undefined> {
    const reply = await this.ask(endpoint, payload)
    await this.rest()
    return reply.failure?.code
  }

  /** The planner's Plan tab, newest run first. */
  tabs = async () => (await this.get('runs', { sessionId: 'source' })).runs
  tab = async () => (await this.tabs())[0]
  listed = async () => (await this.get('plans')).runs

  /** What the confirmation of an undo sends. */
  async consent(run, position: number | 'reinstate') {
    const preview =
      position === 'reinstate'
        ? this.get('run.reinstatePreview', { run })
        : this.get('run.undoPreview', { run, position })
    return { digest: (await preview).digest }
  }

  async undo(position: number, ref?) {
    const run = ref ?? (await this.tab()).ref
    return this.click('run.undo', { run, position, ...(await this.consent(run, position)) })
  }

  async reinstate(ref?) {
    const run = ref ?? (await this.tab()).ref
    return this.click('run.reinstate', { run, ...(await this.consent(run, 'reinstate')) })
  }

  /** Redo, with its files taken back first. */
  async redo(position: number, choices = {}) {
    const { ref, undo } = await this.tab()
    return this.click('run.start', {
      slot: undo.phases[position].redo,
      undo: await this.consent(ref, position),
      ...choices,
    })
  }

  startNext = async (choices = {}) => this.click('run.start', { slot: (await this.tab()).next.slot, ...choices })

  /** Gives the phases that have not started this text and these checks. */
  async edit(text: string, checkOf = ({ check }) => check) {
    const { ref: run, edits } = await this.tab()
    const { phases } = await this.get('run.editPreview', { run, text })
    const wishes = phases.filter(({ started }) => !started).map(phase => ({ ...phase, check: checkOf(phase) }))
    return this.click('run.edit', { run, version: edits.length, text, phases: wishes })
  }

  /** Waits until the host does nothing more. It only watches, so a step that the host forgets stays untaken. */
  async rest(): Promise<void> {
    const { runs, engine, watches } = this.host.services
    const isInTurn = session =>
      !(isPlanner(session.id) && session.inPlanMode()) && session.running() && !this.#held.has(session)
    for (let quiet = 0; quiet < 3;) {
      const { at } = watches.cursor()
      await tick()
      for (const { ref } of runs.list()) await engine.withLock(ref, async () => {})
      const isBusy = this.#busy > 0 || this.host.checksRunning > 0 || [...this.host.sessions.values()].some(isInTurn)
      const isAboutToRetry = (await this.listed()).some(({ retryAt }) => retryAt < Date.now() + 100)
      if (isBusy || isAboutToRetry) await new Promise(resolve => setTimeout(resolve, 1))
      quiet = isBusy || isAboutToRetry || watches.cursor().at !== at ? 0 : quiet + 1
    }
    // DSH writes its logs in the background, so only a crash can lose the end of a turn.
    for (const { id, state, running } of this.host.sessions.values())
      if (!running()) this.disk.sessions.set(id, structuredClone(state))
  }

  protected instrument(host: SimulatedHost): void {
    const { checkpoints, watches } = host.services
    const calls = [
      ...CHECKPOINT_CALLS.map(name => [checkpoints, name]),
      ...READER_CALLS.map(name => [checkpoints.reader, name]),
      ...UNDOER_CALLS.map(name => [checkpoints.undoer, name]),
      [host.services.checks, 'run'],
      ...HEAD_CALLS.map(name => [checkpoints.heads, name]),
    ]
    for (const [owner, name] of calls) {
      const call = owner[name].bind(owner)
      owner[name] = (...args) => {
        if (host === this.host) this.#busy++
        return call(...args).finally(() => host === this.host && this.#busy--)
      }
    }
    const runChanged = watches.runChanged.bind(watches)
    watches.runChanged = ref => {
      runChanged(ref)
      this.onChange?.()
    }
    const { put } = host.tables.runs
    host.tables.runs.put = async (key, record) => {
      if (host === this.host) this.#busy++
      await tick()
      if (host === this.host) this.#busy--
      if (!host.crashed) this.onWrite?.('before record', record.run)
      await put(key, record)
      this.onWrite?.('after record', record.run)
    }
    const add = host.add.bind(host)
    host.add = (...args) => (isPlanner(args[0]) ? add(...args) : this.#asExecutor(add(...args)))
    const tool = host.tools.get('finish_phase')
    const { run } = tool
    tool.run = async (report, session, signal) => {
      if (session.ending === 'blocked') report.status = 'blocked'
      else if (session.ending) throw new Error('This executor does not report.')
      else this.#startIn(session).hasReported = true
      return run(report, session, signal)
    }
  }

  #startIn = ({ id }) => this.starts.find(({ sessionId }) => sessionId === id)

  #asExecutor(session) {
    const [send, wake, log, shell, selectModel] = ['send', 'wake', 'log', 'shell', 'selectModel'].map(name =>
      session[name].bind(session),
    )
    return Object.assign(session, {
      send: (...args) => (this.turns++, send(...args)),
      wake: (...args) => (this.turns++, wake(...args)),
      selectModel: async model => {
        if (this.stalls > 0 && this.stalls--) throw new Error('The model is not there.')
        await selectModel(model)
        session.state.model = model.model
      },
      shell: (command, ...rest) => {
        this.#startIn(session).checks.push(command)
        return shell(command, ...rest)
      },
      work: () => this.#work(session),
      log: entry => {
        const { ending } = session
        if (entry.type !== 'turn-end') return log(entry)
        session.ending = undefined
        // The turn ends so long ago that the shortest wait after an outage is nearly over.
        const outage = { reason: 'error', at: Date.now() - 60_000, outage: { retryAfterMs: 60_000 + this.outageMs } }
        log({ ...entry, at: Date.now(), ...{ outage, stopped: { byUser: true } }[ending] })
      },
    })
  }

  async #work(session): Promise<void> {
    const { text, deliveryId } = session.entries().find(({ type }) => type === 'message').message
    const phase = Number(/Yours is (\d+)/.exec(text)?.[1] ?? 1)
    const slot = /-(\d+-\d+-\d+)$/.exec(deliveryId)?.[1] ?? '0-0-0'
    if (!this.#startIn(session))
      this.starts.push({ sessionId: session.id, slot, model: session.state.model, text, checks: [] })
    await this.act(session, phase, slot)
  }

  /** Each attempt changes, adds and deletes files in its own way, and does the same if it is sent on. */
  protected async act(session, phase: number, slot: string): Promise<void> {
    await this.host.act(session, () => {
      for (const path of ['shared', `new-${phase}/file`]) {
        fs.mkdirSync(dirname(this.project.at(path)), { recursive: true })
        fs.writeFileSync(this.project.at(path), `work of ${slot}`)
      }
      fs.rmSync(this.project.at(`old-${phase}`), { force: true })
    })

    const ending = (session.ending = this.endings.shift())
    if (ending === 'stopped') session.stop()
    if (ending === 'endless') await this.hold(session, new Promise(() => {}))
  }

  /** Keeps the session's turn from going on. Meanwhile the world counts as at rest. */
  async hold(session, until: Promise<unknown>): Promise<void> {
    this.#held.add(session)
    await until
    this.#held.delete(session)
  }
}
