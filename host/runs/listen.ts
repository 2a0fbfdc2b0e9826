/** Joins runs to what happens in DSH. */
import type { Session } from '../dsh/port.ts'
import { receivedIn } from '../plan/kept.ts'
import { takeUpAll } from './adoption/take-up.ts'
import type { Watches } from './engine/watches.ts'
import { haltBeforeRequest, retriesOfMalformed, wasLooping } from './executor/bounds.ts'
import { wasEnded } from './executor/ending.ts'
import { carriesPhase, finishPhase } from './executor/finish-phase.ts'
import { readPhaseNotes, readsNotes } from './executor/read-phase-notes.ts'
import { outdatePasses } from './files/passes.ts'
import { prepareCheckpoints } from './files/take-checkpoint.ts'
import { beginAction, trackProgress } from './files/tracking.ts'
import { countSubagent, follow, noteAction, saveAwakening } from './observation/follow.ts'
import type { SteeringServices } from './steering/steer.ts'

type ListenerServices = SteeringServices & { watches: Watches }

/** Tells the pages that no stored run would tell of this session's progress. */
function tellPages({ runs, watches }: ListenerServices, session: Session): void {
  // The standing of the session's own plan may have changed.
  if (!session.running() || session.entries().at(-1)?.type !== 'step') watches.changed(session.id)
  const plannerId = runs.in(session.id).length === 0 && receivedIn(session.entries())?.review.sessionId
  if (plannerId) watches.changed(plannerId)
}

/** `briefPlanner` gets each turn that a run has not put to sleep. */
export function listen(
  services: ListenerServices,
  briefPlanner: (session: Session, byBackground: boolean) => 'sleep' | undefined,
): void {
  const { dsh } = services
  dsh.addSessionTool(finishPhase(services), session => carriesPhase(services, session))
  dsh.addSessionTool(readPhaseNotes(services), session => readsNotes(services, session))
  dsh.onProgress(session => {
    follow(services, session)
    tellPages(services, session)
    const track = (): Promise<void> =>
      trackProgress(services, session).catch((error: unknown) => dsh.warn(`could not track a run: ${String(error)}`))
    for (const adopted of takeUpAll(services, session)) void adopted.then(track)
    void track()
  })
  dsh.afterPlan(sessionId => void prepareCheckpoints(services, sessionId))
  dsh.aroundActions(async (session, action, stopped) => {
    const endAction = await beginAction(services, session, action, stopped, takeUpAll(services, session))
    function note(): void {
      noteAction(services, session)
      outdatePasses(services, action)
    }
    note()
    return () => {
      note()
      return endAction()
    }
  })
  dsh.onSubagentUsage((sessionId, usage) => countSubagent(services, sessionId, usage))
  dsh.beforeTurn(async (session, byBackground) => {
    if (byBackground && (wasEnded(services, session) || wasLooping(services, session))) return 'sleep'
    await saveAwakening(services, session)
    return briefPlanner(session, byBackground)
  })
  // A later listener is ahead of an earlier one, so the limit also has the last word on a retry.
  dsh.retryMalformed(session => retriesOfMalformed(services, session))
  dsh.beforeRequest((session, repeats) => haltBeforeRequest(services, session, repeats))
}
