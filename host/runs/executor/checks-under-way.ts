import type { RunRef } from '../../contract.ts'
import { runKey } from '../engine/store.ts'

const keyOf = (ref: RunRef, sessionId: string): string => `${runKey(ref)}/${sessionId}`

/** This class holds the checks that are running: at most one for an attempt. */
export class ChecksUnderWay {
  readonly #latest = new Map<string, { stop: AbortController; ended: Promise<void> }>()

  /**
   * Stops the attempt's running check, and calls `work` once that has ended. With no check running, `work` is called at
   * once.
   */
  run<T>(ref: RunRef, sessionId: string, work: (stopped: AbortSignal) => Promise<T>): Promise<T> {
    const key = keyOf(ref, sessionId)
    const stop = new AbortController()
    const outcome = this.#latest.has(key) ? this.#stop(key).then(() => work(stop.signal)) : work(stop.signal)
    const ended = Promise.allSettled([outcome]).then(() => {
      if (this.#latest.get(key)?.stop === stop) this.#latest.delete(key)
    })
    this.#latest.set(key, { stop, ended })
    return outcome
  }

  stop(ref: RunRef, sessionId: string): Promise<void> {
    return this.#stop(keyOf(ref, sessionId))
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#latest.keys()].map(key => this.#stop(key)))
  }

  async #stop(key: string): Promise<void> {
    const check = this.#latest.get(key)
    check?.stop.abort()
    await check?.ended
  }
}
