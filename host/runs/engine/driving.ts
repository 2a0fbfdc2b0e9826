import { Locks } from '../../locks.ts'

/** What the driver has under way or put off. */
export class Driving {
  readonly locks = new Locks()
  /** The plugin is unloading, so nothing more may start. */
  stopped = false
  readonly #waiting = new Map<string, Promise<void>>()
  readonly #timers = new Map<string, NodeJS.Timeout>()

  /** Runs `work` under a lock. Until it has begun, asking again for the same `key` shares it. */
  once(key: string, lock: string, work: () => Promise<void>): Promise<void> {
    const outcome =
      this.#waiting.get(key) ??
      this.locks.hold(lock, () => {
        this.#waiting.delete(key)
        clearTimeout(this.#timers.get(key))
        this.#timers.delete(key)
        return work()
      })
    this.#waiting.set(key, outcome)
    return outcome
  }

  /** Unless work for this `key` begins before then, or is put off again. */
  later(key: string, at: number, work: () => void): void {
    clearTimeout(this.#timers.get(key))
    const whenDue = (): void => {
      this.#timers.delete(key)
      work()
    }
    if (!this.stopped) this.#timers.set(key, setTimeout(whenDue, at - Date.now()).unref())
  }

  /** Waits for hand-offs, which must not be left half done. */
  async stop(): Promise<void> {
    this.stopped = true
    for (const timer of this.#timers.values()) clearTimeout(timer)
    await this.locks.allFree()
  }
}
