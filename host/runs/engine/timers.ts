/** Timers hold work that is put off, at most one piece for each key. */
export class Timers {
  readonly #timers = new Map<string, NodeJS.Timeout>()
  #isStopped = false

  /** Runs `work` at this time, in ms, unless the key is cleared or set again before then. */
  set(key: string, at: number, work: () => void): void {
    this.clear(key)
    const whenDue = (): void => {
      this.#timers.delete(key)
      work()
    }
    if (!this.#isStopped) this.#timers.set(key, setTimeout(whenDue, Math.max(0, at - Date.now())).unref())
  }

  clear(key: string): void {
    clearTimeout(this.#timers.get(key))
    this.#timers.delete(key)
  }

  stop(): void {
    this.#isStopped = true
    for (const key of this.#timers.keys()) this.clear(key)
  }
}
