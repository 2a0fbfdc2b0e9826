/** Tries a check's commands before a start, and keeps what they found until that start. */
import { randomUUID } from 'node:crypto'
import { execute } from '../../checks/execute.ts'
import { type CheckResult, hasFailed, type Permission, type RunRef, splitChecks, type Trial } from '../../contract.ts'
import type { Location, Session, ShellOrder } from '../../dsh/port.ts'
import { remember } from '../../remember.ts'
import { digestOf } from '../../hash.ts'
import { runKey } from '../engine/store.ts'
import type { ExecutorServices } from '../executor/services.ts'
import { checkoutAt } from '../observation/locate.ts'
import type { Run } from '../model/run.ts'

const MOST_KEPT = 500

/** A trial has no session of its own, so this stands for one wherever work is told apart by session. */
const TRIAL = 'trial'

/** Where, and with what rights, a run's executor would begin. */
export interface Site {
  ref: RunRef
  location: Location
  permission: Permission | null
}

interface Kept {
  site: string
  /** Undefined where there are no checkpoints to tell by. */
  fingerprint: string | undefined
  result: CheckResult
}

type Needs = Pick<ExecutorServices, 'dsh' | 'actions' | 'checks' | 'checkpoints' | 'preferences'>

/** All of a plan's runs share their trials, since the next run is tried from the one before it. */
const planOf = (ref: RunRef): RunRef => ({ ...ref, number: 0 })

const keyOf = ({ ref, location, permission }: Site): string =>
  digestOf([runKey(planOf(ref)), location.directory, permission?.sandbox])

export const siteOf = ({ ref, setup }: Run, directory = setup.location.directory): Site => ({
  ref,
  location: { ...setup.location, directory },
  permission: setup.permission,
})

export class Trials {
  readonly #services: Needs
  readonly #kept = new Map<string, Kept>()

  constructor(services: Needs) {
    this.#services = services
  }

  /** The planner lends its shell, since the executor's session may not exist yet. */
  run(planner: Session, site: Site, command: string, dropped?: AbortSignal): Promise<Trial> {
    const { dsh, actions, checks, preferences } = this.#services
    const { ref, location, permission } = site
    const { directory } = location
    const shell = (text: string, order: ShellOrder) =>
      planner.shell(text, { ...order, directory, sandbox: permission?.sandbox })
    return checks.run(planOf(ref), TRIAL, async stopped => {
      const signal = AbortSignal.any([stopped, ...(dropped ? [dropped] : [])])
      const order = { owner: runKey(ref), timeoutMs: preferences.settings().checkMinutes * 60_000, signal }
      const action = { sessionId: TRIAL, directory }
      const before = await this.#fingerprintAt(location)
      actions.begin(action)
      const result = await execute(dsh, { shell, location: () => location }, command, order)
      actions.end(action)
      const fingerprint = await this.#fingerprintAt(location)

      // A check may write files of its own, which takes nothing from the commands that were tried before it.
      const key = keyOf(site)
      for (const kept of this.#kept.values())
        if (kept.site === key && kept.fingerprint === before) kept.fingerprint = fingerprint
      const id = randomUUID()
      if (hasFailed(result)) remember(this.#kept, id, { site: key, fingerprint, result }, MOST_KEPT)
      return { id, run: ref, result }
    })
  }

  /** Resolves once no trial of this run's plan is under way. */
  stop(ref: RunRef): Promise<void> {
    return this.#services.checks.stop(planOf(ref), TRIAL)
  }

  /** Of these trials, the failures of these checks' commands at this site, unless its files have changed since. */
  async failures(ids: string[] = [], site: Site, checks: string[] = []): Promise<CheckResult[]> {
    const commands = new Set(checks.flatMap(splitChecks))
    const key = keyOf(site)
    const named = [...new Set(ids)]
      .flatMap(id => this.#kept.get(id) ?? [])
      .filter(kept => kept.site === key && commands.has(kept.result.command))
    if (named.length === 0) return []
    const now = await this.#fingerprintAt(site.location)
    return named.filter(({ fingerprint }) => fingerprint === now).map(({ result }) => result)
  }

  /** Returns a run that has yet to begin, with the failures that its executors are to hear of. */
  async addTo(run: Run, ids: string[] | undefined, directory?: string): Promise<Run> {
    const failures = await this.failures(ids, siteOf(run, directory), run.setup.checks)
    return { ...run, setup: { ...run.setup, failedTrials: failures.length > 0 ? failures : undefined } }
  }

  async #fingerprintAt(location: Location): Promise<string | undefined> {
    const { dsh, checkpoints, preferences } = this.#services
    try {
      const checkout = preferences.settings().checkpoints ? checkoutAt(location) : undefined
      return checkout && (await checkpoints.fingerprint(checkout)).fingerprint
    } catch (error) {
      dsh.warn(`could not look at the files of a trial: ${String(error)}`)
      return undefined
    }
  }
}
