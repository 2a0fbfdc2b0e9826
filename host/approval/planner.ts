/** Keeps the planner from taking up a plan that another session carries out. */
import type { Session } from '../dsh/port.ts'
import { entriesAfter, latestPlan, startedIn } from '../plan/plans.ts'
import { WORDING } from '../prompts/wording.ts'
import { firstRunOf } from '../runs/start/compose.ts'
import type { ApprovalServices } from './services.ts'

export function briefPlanner(
  { runs }: Pick<ApprovalServices, 'runs'>,
  session: Session,
  byBackground: boolean,
): 'sleep' | undefined {
  const plan = latestPlan(session.id, session.entries())
  if (!plan) return undefined
  const later = entriesAfter(session.entries(), plan.seq)
  const started = startedIn(later)
  if (started?.route !== 'fresh') {
    const underWay = runs.get(firstRunOf(plan))?.route === 'fresh'
    return byBackground && underWay ? 'sleep' : undefined
  }

  const id = `${plan.deliveryId}-handed-off`
  // Once the user has taken the conversation up again, a subagent's report may wake the planner.
  if (later.some(entry => entry.type === 'reminder' && entry.id === id)) return undefined
  if (byBackground) return 'sleep'
  const words = WORDING[started.language]
  session.remind(words.handedOff(started.sessionId), words.handedOffSummary, id)
  return undefined
}
