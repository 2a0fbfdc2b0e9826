/** A world in which the test says what each executor does, and checks are real commands. */
import { modelNamed, World } from './world.ts'
import { execFile } from 'node:child_process'
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { relative } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { eachPhase, phasedPlan } from '../../dsh/phases.ts'
import { MARKER_FILE } from '../../dsh/script.ts'
import type { SimulatedHost } from '../simulated-host.ts'

/** One thing that an executor does in a turn. */
type Step = (session, world: Scripted) => unknown

export const finish =
  (status = 'done', notes = 'Nothing to add.'): Step =>
  async (session, { host }) => {
    const report = { status, notes }
    try {
      await host.tools.get('finish_phase').run(report, session, new AbortController().signal)
      session.log({ type: 'report', ...report })
    } catch (error) {
      session.heard.push(error.message)
    }
  }

/** A command, which does this. */
export const command =
  (work: Step): Step =>
  (session, world) =>
    world.host.act(session, () => work(session, world))

/** A command that writes these files. */
export const write = (files): Step => command((_, { project }) => project.write(files))

/** A file tool's call that writes these files. */
export const edit =
  (files): Step =>
  (session, { host, project }) =>
    host.act(session, () => project.write(files), Object.keys(files))

/** The user writes these files while the model thinks. */
export const userWrites =
  (files): Step =>
  (_, { project }) =>
    project.write(files)

export const answer =
  (text: string): Step =>
  session =>
    session.log({ type: 'answer', at: Date.now(), text })

/** A step at which a turn waits until `open` is called. */
export function gate() {
  const [reached, opened] = [Promise.withResolvers(), Promise.withResolvers()]
  const step: Step = (session, world) => (reached.resolve(), world.hold(session, opened.promise))
  return Object.assign(step, { reached: reached.promise, open: opened.resolve })
}

/** The turn ends so, once its steps are done. */
export const endWith =
  (end: object): Step =>
  session => {
    session.end = end
  }

/** A first turn appends the phase's number to the marker, so that a doubled or skipped phase shows. */
export const usualSteps = (phase: number): Step[] => [
  command((session, { project }) => {
    const isFirst = !session.entries().some(({ type }) => type === 'turn-end')
    if (isFirst) appendFileSync(project.at(MARKER_FILE), `${phase}\n`)
  }),
  finish('done', `Notes of phase ${phase}.`),
]

export const statesOf = ({ phases }) => phases.map(({ state }) => state)

export class Scripted extends World {
  /** By phase, from 1: the steps of its executors' coming turns. */
  readonly #turns = new Map<number, Step[][]>()
  /** Ends a check that outlives its test. */
  readonly #over = new AbortController()

  constructor() {
    super()
    onTestFinished(() => this.#over.abort())
  }

  static async booted(): Promise<Scripted> {
    const world = new Scripted()
    await world.restart()
    return world
  }

  /** These turns take the place of the usual ones. */
  says(phase: number, ...turns: Step[][]): void {
    this.#turns.set(phase, turns)
  }

  /** Brings a planner, whose id starts with `source`, to a pending review. */
  async submit(plan = phasedPlan(), sessionId = 'source') {
    const planner = this.host.load(sessionId) ?? this.host.add(sessionId)
    planner.raiseReview(plan)
    return (await this.status(sessionId)).plan.review
  }

  /** Runs a plan in phases for as long as it goes by itself. */
  async inPhases(request = {}, count = 3) {
    const review = request.review ?? (await this.submit(phasedPlan(count)))
    const model = modelNamed('executor')
    await this.do('execute', { review, route: 'fresh', model, phases: eachPhase(count), ...request })
    return this.tab()
  }

  /** Gives a planner's next turn these steps. */
  inPlace(sessionId: string, ...steps: Step[]): void {
    const session = this.host.load(sessionId)
    session.work = async () => {
      session.work = undefined
      for (const step of steps) await step(session, this)
    }
  }

  /** Sends a request that must succeed, and waits for all that follows from it. */
  async do(endpoint: string, payload = {}) {
    const value = await this.get(endpoint, payload)
    await this.rest()
    return value
  }

  start = (slot, choices = {}) => this.do('run.start', { slot, ...choices })
  status = (sessionId = 'source') => this.get('status', { sessionId })
  read = (path: string) => (existsSync(this.project.at(path)) ? readFileSync(this.project.at(path), 'utf8') : undefined)
  marker = () => this.read(MARKER_FILE)
  /** The first message of the executor that started last. */
  lastMessage = () => this.host.load(this.starts.at(-1).sessionId).heard[0]

  /** The user says this in the session of the executor that started in this place. */
  async chat(place: number, text: string): Promise<void> {
    void this.host.load(this.starts[place].sessionId).chat(text)
    await this.rest()
  }

  /** Waits until the planner's newest run has these values. */
  async runWith(wanted: object, sessionId = 'source') {
    const newest = async () => (await this.get('runs', { sessionId })).runs[0]
    await expect.poll(newest, { interval: 10, timeout: 60_000 }).toMatchObject(wanted)
    await this.rest()
    return newest()
  }

  protected override instrument(host: SimulatedHost): void {
    const add = host.add.bind(host)
    host.add = (...args) => this.#equip(add(...args), host)
    host.services.dsh.presets = async () => []
    super.instrument(host)
  }

  #equip(session, host: SimulatedHost) {
    const [send, wake, log] = ['send', 'wake', 'log'].map(name => session[name].bind(session))
    return Object.assign(session, {
      /** All that the host has told it since the last boot. */
      heard: [],
      send(message) {
        session.heard.push([message.text, message.follower?.text].join('\n\n'))
        return send(message)
      },
      wake: (text, ...rest) => (session.heard.push(text), wake(text, ...rest)),
      log(entry) {
        if (entry.type !== 'turn-end') return log(entry)
        const { end } = session
        session.end = undefined
        log({ ...entry, at: Date.now(), ...end })
      },
      canSummarize: () => true,
      rename: async title => void (session.title = title),
      files: {
        read: async absolute => ({
          path: relative(this.project.directory, absolute),
          text: readFileSync(absolute, 'utf8'),
        }),
      },
      shell: (command, { signal }) =>
        new Promise(ended => {
          host.checksRunning++
          execFile(
            'bash',
            ['-c', command],
            { cwd: session.location().directory, signal: this.#over.signal },
            (error, ...printed) => {
              host.checksRunning--
              const [stdout, stderr] = printed.map(text => ({ text, truncated: false }))
              if (!host.crashed) ended({ exitCode: error?.code ?? 0, aborted: signal.aborted, stdout, stderr })
            },
          )
        }),
    })
  }

  protected override async act(session, phase: number): Promise<void> {
    for (const step of this.#turns.get(phase)?.shift() ?? usualSteps(phase)) await step(session, this)
    // The steps have made whatever report there is.
    session.ending = 'silent'
  }
}
