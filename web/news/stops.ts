/** Finds, in the news, the moments at which a run stops or finishes. */
import type { ListedRun } from '../../host/contract.ts'
import type { Dispose } from '../dsh/port.ts'
import { runId } from '../plan/runs.ts'
import { askedIn } from '../plan/status.ts'
import type { NewsStore } from './news.ts'

/** One question can follow another so quickly that no news shows the run at work in between. */
const stopOf = (run: ListedRun) => JSON.stringify([runId(run.ref), run.attempts, run.state === 'done', askedIn(run)])

/**
 * Calls `listener` once for each, in the window that leads. Every window keeps count, since any may lead next. What had
 * stopped before the page loaded is no news.
 */
export function onStop(store: NewsStore, listener: (run: ListedRun) => void): Dispose {
  /** A finished run leaves the news while the user talks to an executor, and has not finished again when it is back. */
  const finished = new Set<string>()
  let known: Set<string> | undefined

  function look() {
    const { latest, leads } = store.getSnapshot()
    if (!latest) return
    const before = known
    known = new Set(latest.notable.map(stopOf))
    for (const run of latest.notable) {
      const stop = stopOf(run)
      const isNews = before !== undefined && !before.has(stop) && !finished.has(stop)
      if (run.state === 'done') finished.add(stop)
      if (isNews && leads && !run.byUser) listener(run)
    }
  }

  look()
  return store.subscribe(look)
}
