/** What the session header needs to know, and the keeping of a running plan. */
import { type PlanStatus, type Status, writeCard } from './contract.ts'
import type { Session } from './dsh/port.ts'
import type { Services } from './execution/services.ts'
import { positionOf, standingOf, type Subject } from './execution/standing.ts'
import { planReminder } from './plan/first-message.ts'
import { type KeptPlan, keptPlan } from './plan/kept.ts'
import { latestPlan, sameReview } from './plan/review.ts'

export async function planStatus({ receipts, operations }: Services, subject: Subject): Promise<PlanStatus> {
  const { session, plan: { review, title } } = subject
  const operation = operations.current(session.id)
  if (operation && sameReview(operation.review, review)) return { review, title, standing: { state: 'working', phase: operation.phase } }
  return { review, title, standing: standingOf(await positionOf(receipts, subject), session) }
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

function planToKeep({ preferences }: Services, session: Session): KeptPlan | undefined {
  return preferences.settings().keepPlan && !session.inPlanMode() ? keptPlan(session.id, session.entries()) : undefined
}

export function restorePlan(services: Services, session: Session): void {
  const kept = planToKeep(services, session)
  if (kept && !session.holdsPlan(kept.plan)) session.remind(planReminder(kept.plan.plan, kept.note, kept.language), kept.title)
}

export async function releasePlan(session: Session): Promise<void> {
  if (!keptPlan(session.id, session.entries())) return
  session.addCard(writeCard({ kind: 'released' }))
  await session.flush()
}
