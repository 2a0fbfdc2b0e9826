/**
 * This file is the one way in which a run changes: `dispatch` applies an event, has it saved, and takes the steps that
 * follow. The engine is handed a handler for each kind of step, and knows nothing of what they do.
 */
import type { RunRef } from '../../contract.ts'
import { failureOf } from '../../contract/refusal.ts'
import { Locks } from '../../locks.ts'
import type { Decision, Fact, RunEvent } from '../model/events.ts'
import type { Run } from '../model/run.ts'
import { type CheckpointStep, nextCheckpointStep, nextStep, type Step } from '../model/steps.ts'
import type { RunStore } from './store.ts'
import { runKey } from './store.ts'
import { Timers } from './timers.ts'

/** A lock shows that its bearer alone is deciding about a plan's runs. Only `withLock` gives one out. */
export interface PlanLock {
  readonly plan: string
}

/** A handler dispatches the event that makes its step unnecessary, or rejects. */
type StepHandler<S> = (run: Run, step: S, lock: PlanLock) => Promise<unknown>

export interface EngineHandlers {
  steps: { [Kind in Step['kind']]: StepHandler<Extract<Step, { kind: Kind }>> }
  /** Takes a checkpoint and says how that went, or gives nothing to put it off. A failure is an event too. */
  checkpoint(run: Run, step: CheckpointStep): Promise<Fact | undefined>
  /** The engine calls this for each run that has left the store. */
  discarded(run: Run): void
}

/** One lock covers all the runs of a plan, since starting the plan again ends the run before. */
const planKey = ({ sessionId, planSeq }: RunRef): string => `${sessionId}#${planSeq}`

export class Engine {
  readonly #store: RunStore
  readonly #handlers: EngineHandlers
  readonly #warn: (message: string) => void
  readonly #plans = new Locks()
  readonly #held = new Set<PlanLock>()
  /** Checkpoints have queues of their own, since a slow one must not keep the user from ending the run. */
  readonly #checkpoints = new Locks()
  /** Each run has at most one call of `caughtUp` that waits for the lock. Later callers share its promise. */
  readonly #queued = new Map<string, Promise<void>>()
  readonly #timers = new Timers()
  #isStopped = false

  constructor(store: RunStore, handlersFor: (engine: Engine) => EngineHandlers, warn: (message: string) => void) {
    this.#store = store
    this.#warn = warn
    this.#handlers = handlersFor(this)
    store.onDiscard(this.#handlers.discarded)
  }

  /** A fact holds at once, even while it cannot be saved. */
  dispatch(ref: RunRef, event: Fact): void
  /** A decision holds only once it is saved, and is refused if it cannot be. */
  dispatch(ref: RunRef, event: Decision, lock: PlanLock): Promise<Run>
  dispatch(ref: RunRef, event: RunEvent, lock?: PlanLock): Promise<Run> | void {
    if (lock) return this.#decide(ref, event, lock)
    if (this.#store.note(ref, event)) this.#goOn(ref)
  }

  /** Dispatches a fact at a time, in ms. A later call with the same key replaces it. */
  dispatchAt(ref: RunRef, event: Fact, key: string, at: number): void {
    this.#timers.set(`${runKey(ref)} ${key}`, at, () => this.dispatch(ref, event))
  }

  /** Runs `work` while nothing else decides about the plan's runs, or takes their steps. */
  withLock<T>(ref: RunRef, work: (lock: PlanLock) => Promise<T>): Promise<T> {
    const lock = { plan: planKey(ref) }
    return this.#plans.hold(lock.plan, () => {
      this.#held.add(lock)
      return work(lock).finally(() => this.#held.delete(lock))
    })
  }

  /**
   * Takes the steps that are due without letting go of the lock, for a request that answers with their result. A
   * failure is kept in the run, where it is shown and tried again for a while, and is also thrown.
   */
  async advance(ref: RunRef, lock: PlanLock): Promise<void> {
    this.#require(ref, lock)
    this.#timers.clear(runKey(ref))
    try {
      while (await this.#takeStep(ref, lock));
      this.#store.note(ref, { type: 'unhindered' })
    } catch (error) {
      const failure = failureOf(error)
      this.#warn(`a run of session ${ref.sessionId} could not go on: ${failure.code} ${failure.detail ?? ''}`)
      this.#store.note(ref, { type: 'hindered', failure, at: Date.now() })
      const retryAt = this.#store.get(ref)?.trouble?.retryAt
      if (retryAt) this.#wakeAt(ref, retryAt)
      throw error
    }
  }

  /** Resolves once the run has taken the steps that are due. It never rejects: the run shows what failed. */
  async caughtUp(ref: RunRef): Promise<void> {
    const key = runKey(ref)
    const queued =
      this.#queued.get(key) ??
      this.withLock(ref, lock => {
        this.#queued.delete(key)
        return this.advance(ref, lock)
      })
    this.#queued.set(key, queued)
    await Promise.allSettled([queued])
  }

  /** Resolves once the run has taken the checkpoints that are due. */
  checkpointed(ref: RunRef): Promise<void> {
    return this.#checkpoints.hold(runKey(ref), async () => {
      for (;;) {
        const run = this.#store.get(ref)
        const step = run && nextCheckpointStep(run)
        const outcome = step && (await this.#handlers.checkpoint(run, step))
        if (!outcome) return
        this.dispatch(ref, outcome)
      }
    })
  }

  /** Resolves once every fact so far is on disk, and rejects if that write fails. */
  saved(ref: RunRef): Promise<void> {
    return this.#store.save(ref)
  }

  discard(ref: RunRef): Promise<void> {
    return this.#store.discard(ref)
  }

  /** Drops the runs that are no longer kept. */
  evict(): Promise<void> {
    return this.#store.evict()
  }

  /** Takes no more steps. It waits for those under way, since a hand-off must not be left half done. */
  async stop(): Promise<void> {
    this.#isStopped = true
    this.#timers.stop()
    await this.#checkpoints.allFree()
    await this.#plans.allFree()
    await this.#store.drain()
  }

  async #decide(ref: RunRef, event: RunEvent, lock: PlanLock): Promise<Run> {
    this.#require(ref, lock)
    const run = await this.#store.commit(ref, event)
    this.#goOn(ref)
    return run
  }

  #require(ref: RunRef, lock: PlanLock): void {
    if (!this.#held.has(lock) || lock.plan !== planKey(ref)) throw new Error('The plan’s lock is not held.')
  }

  #goOn(ref: RunRef): void {
    void this.caughtUp(ref)
    void this.checkpointed(ref)
  }

  #wakeAt(ref: RunRef, at: number): void {
    this.#timers.set(runKey(ref), at, () => void this.caughtUp(ref))
  }

  /**
   * Takes one step, or returns false if the run rests or waits. The run is saved first, so that no step rests on a fact
   * that a crash could take back.
   */
  async #takeStep(ref: RunRef, lock: PlanLock): Promise<boolean> {
    await this.#store.save(ref)
    const run = this.#store.get(ref)
    const step = run && !this.#isStopped ? nextStep(run) : undefined
    if (!step) return false
    if ('at' in step && step.at! > Date.now()) {
      this.#wakeAt(ref, step.at!)
      return false
    }
    await (this.#handlers.steps[step.kind] as StepHandler<Step>)(run!, step, lock)
    return true
  }
}
