/** What the session header needs to know. */
import type { PlanStatus, Status } from '../contract.ts'
import type { Session } from '../dsh/port.ts'
import { planToKeep } from '../execution/keeping.ts'
import type { Services } from '../execution/services.ts'
import { standingOf, type Subject } from '../execution/standing.ts'
import { latestPlan, sameReview } from '../plan/review.ts'

export async function planStatus({ receipts, operations }: Services, subject: Subject): Promise<PlanStatus> {
  const { session, plan: { review, title } } = subject
  const operation = operations.current(session.id)
  if (operation && sameReview(operation.review, review)) return { review, title, standing: { state: 'working', phase: operation.stage } }
  const { grounds: _grounds, ...standing } = await standingOf(receipts, subject)
  return { review, title, standing }
}

/** A subagent's session cannot be opened, and has nothing to show. */
export async function statusOf(services: Services, session: Session | undefined): Promise<Status> {
  const plan = session && latestPlan(session.id, session.entries())
  return {
    plan: plan ? await planStatus(services, { session, plan }) : null,
    keepingPlan: session !== undefined && planToKeep(services, session) !== undefined,
    oneClick: services.preferences.settings().oneClick,
  }
}
