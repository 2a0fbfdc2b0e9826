/** What is known of runs only while DSH is up. */
import { randomUUID } from 'node:crypto'
import { type Cursor, type Failure, LIMITS } from '../../contract.ts'

export class Live {
  /** The runs that go on by themselves, by key. */
  readonly automatic = new Set<string>()
  /** Why one of them could not. */
  readonly failures = new Map<string, Failure>()
  /** The runs in which a hand-off is under way. */
  readonly starting = new Set<string>()
  /** The executors whose log is ahead of what is stored. */
  readonly stirred = new Set<string>()
  readonly #boot = randomUUID()
  readonly #changedAt = new Map<string, number>()
  readonly #watchers = new Set<(closing: boolean) => void>()
  #clock = 0

  /** Take it before reading, and add sessions as they are read. */
  cursor(...sessions: string[]): Cursor {
    return { boot: this.#boot, at: this.#clock, sessions }
  }

  changed(sessionId: string): void {
    this.#changedAt.set(sessionId, ++this.#clock)
    for (const watcher of this.#watchers) watcher(false)
  }

  async watch({ boot, at, sessions }: Cursor): Promise<{ changed: boolean; cursor: Cursor }> {
    const changed = (): boolean => boot !== this.#boot || sessions.some(id => (this.#changedAt.get(id) ?? 0) > at)
    if (!changed()) {
      const { promise, resolve } = Promise.withResolvers<void>()
      const watcher = (closing: boolean): void => void ((closing || changed()) && resolve())
      const timer = setTimeout(resolve, LIMITS.watchSeconds * 1000).unref()
      this.#watchers.add(watcher)
      await promise
      this.#watchers.delete(watcher)
      clearTimeout(timer)
    }
    return { changed: changed(), cursor: this.cursor(...sessions) }
  }

  close(): void {
    this.automatic.clear()
    for (const watcher of this.#watchers) watcher(true)
  }
}
