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
  const { plan, submittedAs, note, language, title, phase } = kept
  const framedNote = noteText(note, language)
  // A summary can quote the plan and drop the note.
  const holdsPlan = session.holds(plan, submittedAs) && (!phase || session.holds(phase.brief))
  if (holdsPlan && (framedNote === undefined || session.holds(framedNote))) return
  session.remind(planReminder(holdsPlan ? undefined : plan, note, language, phase), title)
}

export async function releasePlan(session: Session): Promise<void> {
  if (!keptPlan(session.entries())) return
  session.addCard(writeCard({ kind: 'released' }))
  await session.flush()
}
