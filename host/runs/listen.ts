/** Joins runs to what happens in DSH. */
import { briefPlanner } from '../approval/planner.ts'
import type { Services } from '../services.ts'
import { wasEnded } from './executor/end.ts'
import { carriesPhase, finishPhase } from './executor/finish-phase.ts'
import { follow, saveAwakening } from './follow.ts'
import { pruneAfter } from './files/prune.ts'
import { readPhaseNotes, readsNotes } from './executor/read-phase-notes.ts'
import { countSubagent } from './subagent-usage.ts'
import { beforeToolCall, prepareCheckpoints, trackProgress } from './files/tracking.ts'

export function listen(services: Services): void {
  const { dsh } = services
  dsh.addSessionTool(finishPhase(services), session => carriesPhase(services, session))
  dsh.addSessionTool(readPhaseNotes(services), session => readsNotes(services, session))
  dsh.onProgress(session => {
    follow(services, session)
    trackProgress(services, session)
  })
  dsh.afterPlan(sessionId => void prepareCheckpoints(services, sessionId))
  dsh.beforeToolCall((session, stopped) => beforeToolCall(services, session, stopped))
  services.runs.onDiscard(run => void pruneAfter(services, run))
  dsh.onSubagentUsage((sessionId, usage) => countSubagent(services, sessionId, usage))
  dsh.beforeTurn(async (session, byBackground) => {
    if (byBackground && wasEnded(services, session)) return 'sleep'
    await saveAwakening(services, session)
    return briefPlanner(services, session, byBackground)
  })
}
