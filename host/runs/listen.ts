/** Joins runs to what happens in DSH. */
import { briefPlanner } from '../execution/planner.ts'
import type { Services } from '../execution/services.ts'
import { wasEnded } from './end.ts'
import { carriesPhase, finishPhase } from './finish-phase.ts'
import { follow, saveAwakening } from './follow.ts'
import { pruneAfter } from './prune.ts'
import { readPhaseNotes, readsNotes } from './read-phase-notes.ts'
import { countSubagent } from './subagent-usage.ts'
import { beforeToolCall, prepareCheckpoints, trackProgress } from './track.ts'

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
