/** Finds, in the news, the moments at which a run stops or finishes. */
import type { ListedRun } from '../../host/contract.ts'
import type { Dispose } from '../dsh/port.ts'
import { runId } from '../plan/runs.ts'
import type { NewsStore } from './news.ts'

/** A run can look stopped for an instant between two things that it does by itself. */
const SETTLE_MS = 1000

const stopOf = ({ ref, attempts, state }: ListedRun) => `${runId(ref)}/${attempts}/${state === 'done'}`

/**
 * Calls `listener` once for each, in the window that leads. Every window keeps count, since any may lead next. What had
 * stopped before the page loaded is no news.
 */
export function onStop(store: NewsStore, listener: (run: ListedRun) => void): Dispose {
  const settling = new Map<string, ReturnType<typeof setTimeout>>()
  /** A finished run leaves the news while the user talks to an executor, and has not finished again when it is back. */
  const finished = new Set<string>()
  let current: Map<string, ListedRun> | undefined

  /** `led` is from when the stop was heard: the window that led then may have told it already. */
  function tell(stop: string, led: boolean) {
    const run = current!.get(stop)!
    settling.delete(stop)
    if (run.state === 'done') finished.add(stop)
    if (led && !run.byUser) listener(run)
  }

  function look() {
    const { latest, leads } = store.getSnapshot()
    if (!latest) return
    const before = current
    current = new Map(latest.notable.map(run => [stopOf(run), run]))
    for (const [stop, timer] of settling) {
      if (current.has(stop)) continue
      clearTimeout(timer)
      settling.delete(stop)
    }
    for (const [stop, { state }] of current) {
      if (!before && state === 'done') finished.add(stop)
      if (before && !before.has(stop) && !finished.has(stop))
        settling.set(stop, setTimeout(tell, SETTLE_MS, stop, leads))
    }
  }

  look()
  const unsubscribe = store.subscribe(look)
  return () => {
    unsubscribe()
    settling.forEach(clearTimeout)
  }
}
