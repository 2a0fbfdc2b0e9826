/** Keeps a running plan in the executor's context. */
import { writeCard } from '../contract.ts'
import type { Session } from '../dsh/port.ts'
import { planReminder } from '../plan/first-message.ts'
import { type KeptPlan, keptPlan } from '../plan/kept.ts'
import type { Services } from './services.ts'

export function planToKeep({ preferences }: Services, session: Session): KeptPlan | undefined {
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
