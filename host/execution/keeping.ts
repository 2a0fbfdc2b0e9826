/** Keeps a running plan in the executor's context. */
import { writeCard } from '../contract.ts'
import type { Session } from '../dsh/port.ts'
import { noteText, planReminder } from '../plan/first-message.ts'
import { type KeptPlan, keptPlan } from '../plan/kept.ts'
import type { Services } from './services.ts'

export function planToKeep({ preferences }: Services, session: Session): KeptPlan | undefined {
  return preferences.settings().keepPlan && !session.inPlanMode() ? keptPlan(session.entries()) : undefined
}

export function restorePlan(services: Services, session: Session): void {
  const kept = planToKeep(services, session)
  if (!kept) return
  const { plan, submittedAs, words, brief, note, language, title } = kept
  // A summary can quote the plan and drop the rest.
  const lostPlan = !session.holds(plan, submittedAs)
  const lostOf = (texts: (string | undefined)[]): string[] =>
    texts.filter(text => text !== undefined).filter(text => !session.holds(text))
  const lost = [
    ...lostOf(words.before),
    ...(lostPlan ? [plan] : []),
    ...lostOf([...words.after, brief, noteText(note, language)]),
  ]
  if (lost.length > 0) session.remind(planReminder(lost, lostPlan, language), title)
}

export async function releasePlan(session: Session): Promise<void> {
  if (!keptPlan(session.entries())) return
  session.addCard(writeCard({ kind: 'released' }))
  await session.flush()
}
