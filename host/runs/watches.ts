/** Tells open pages when the runs of a session change. */
import { randomUUID } from 'node:crypto'
import { type Cursor, LIMITS } from '../contract.ts'

export class Watches {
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
    for (const watcher of this.#watchers) watcher(true)
  }
}
