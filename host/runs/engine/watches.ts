/** Tells open pages when the runs of a session change. */
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Cursor, LIMITS, type News, type RunRef } from '../../contract.ts'
import { remember } from '../../remember.ts'

/** Among a cursor's sessions, this id stands for every stored run. */
export const ANY_RUN = '*'

/** This is how many sessions the news names. A page that is further behind just reads again. */
const NEWS_SESSIONS = 50
/** Changes come in bursts, and each answer sets every window reading. */
const BURST_MS = 50

export class Watches {
  readonly #boot = randomUUID()
  /** This map gives the last change of each recent session, with the latest at the end. */
  readonly #changedAt = new Map<string, number>()
  readonly #watchers = new Set<(closing: boolean) => void>()
  #clock = 0

  /** A reader takes a cursor before it reads, and adds each session that it goes on to read. */
  cursor(...sessions: string[]): Cursor {
    return { boot: this.#boot, at: this.#clock, sessions }
  }

  changed(sessionId: string): void {
    // The news also says when the next older change was.
    remember(this.#changedAt, sessionId, ++this.#clock, NEWS_SESSIONS + 1)
    for (const watcher of this.#watchers) watcher(false)
  }

  runChanged({ sessionId }: RunRef): void {
    this.changed(sessionId)
    this.changed(ANY_RUN)
  }

  /** Waits for a change later than `after`. Without `after`, the answer comes at once. */
  async news(after?: Pick<News, 'boot' | 'at'>): Promise<Omit<News, 'notable'>> {
    if (after?.boot === this.#boot) {
      await this.#until(() => this.#clock > after.at)
      await sleep(BURST_MS)
    }
    const all = [...this.#changedAt]
    const since = all.at(-NEWS_SESSIONS - 1)?.[1] ?? 0
    return { boot: this.#boot, at: this.#clock, changes: Object.fromEntries(all.slice(-NEWS_SESSIONS)), since }
  }

  close(): void {
    for (const watcher of this.#watchers) watcher(true)
  }

  async #until(changed: () => boolean): Promise<void> {
    if (changed()) return
    const { promise, resolve } = Promise.withResolvers<void>()
    const watcher = (closing: boolean): void => void ((closing || changed()) && resolve())
    const timer = setTimeout(resolve, LIMITS.watchSeconds * 1000).unref()
    this.#watchers.add(watcher)
    await promise
    this.#watchers.delete(watcher)
    clearTimeout(timer)
  }
}
