/** Lets one piece of work at a time hold each key, in the order of asking. */
export class Locks {
  readonly #last = new Map<string, Promise<unknown>>()

  hold<T>(key: string, work: () => Promise<T>): Promise<T> {
    const outcome = this.free(key).then(work)
    const released = Promise.allSettled([outcome]).then(() => {
      if (this.#last.get(key) === released) this.#last.delete(key)
    })
    this.#last.set(key, released)
    return outcome
  }

  /** Resolves once all that has asked for this key so far is over. */
  async free(key: string): Promise<void> {
    await this.#last.get(key)
  }

  async allFree(): Promise<void> {
    while (this.#last.size > 0) await Promise.all(this.#last.values())
  }
}
