/** What the session header needs to know. */
import type { PlanStatus, Status } from '../contract.ts'
import type { Session } from '../dsh/port.ts'
import { planToKeep } from '../execution/keeping.ts'
import { waitingOn } from '../execution/markup.ts'
import type { Services } from '../execution/services.ts'
import { standingOf, type Subject } from '../execution/standing.ts'
import { receivedIn } from '../plan/kept.ts'
import { latestPlan, sameReview } from '../plan/review.ts'

export async function planStatus(services: Services, subject: Subject): Promise<PlanStatus> {
  const { session, plan: { review, title, origin } } = subject
  const named = { review, title, origin, ...waitingOn(services.revisions, subject) }
  const operation = services.operations.current(session.id)
  if (operation && sameReview(operation.review, review)) return { ...named, standing: { state: 'working', phase: operation.stage } }
  const grounded = await standingOf(services, subject)
  const { grounds: _grounds, ...standing } = grounded
  return { ...named, standing, ...grounded.state === 'executed' && grounded.grounds.note && { sentNote: grounded.grounds.note } }
}

/** A subagent's session cannot be opened, and has nothing to show. */
export async function statusOf(services: Services, session: Session | undefined): Promise<Status> {
  const plan = session && latestPlan(session.id, session.entries())
  const received = session && receivedIn(session.entries())
  return {
    planner: received ? { sessionId: received.review.sessionId, title: received.title } : null,
    plan: plan ? await planStatus(services, { session, plan }) : null,
    keepingPlan: session !== undefined && planToKeep(services, session) !== undefined,
    oneClick: services.preferences.settings().oneClick,
  }
}
