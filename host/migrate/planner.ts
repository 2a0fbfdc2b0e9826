/** Formats 1 and 2 named a plan only by its place in a log, so moving their records takes that log. */
import type { Dsh, Session } from '../dsh/port.ts'

/** Opens a planner, or gives undefined if it is surely deleted. Rejects if its log does not load. */
export type OpenPlanner = (sessionId: string) => Promise<Session | undefined>

export function plannerOpener(dsh: Dsh): OpenPlanner {
  let listing: Promise<Set<string>> | undefined
  return async sessionId => {
    // The listing also waits until DSH is far enough to open sessions.
    const listed = await (listing ??= dsh.sessionIds())
    const planner = await dsh.open(sessionId)
    if (!planner && listed.has(sessionId)) throw new Error(`session ${sessionId} is listed, and does not open`)
    return planner
  }
}
