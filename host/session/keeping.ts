/** Keeps a running plan in the executor's context. */
import { writeCard } from '../contract.ts'
import type { Session } from '../dsh/port.ts'
import { type KeptPlan, keptPlan } from '../plan/kept.ts'
import { latestPlan } from '../plan/plans.ts'
import { noteText, planReminder } from '../prompts/first-message.ts'
import { join } from '../prompts/quoting.ts'
import type { Preferences } from '../storage/preferences.ts'
import { wordsBeforePlan, wordsSince } from './summarized-words.ts'

type Needs = { preferences: Pick<Preferences, 'settings'> }

export function planToKeep({ preferences }: Needs, session: Session): KeptPlan | undefined {
  return preferences.settings().keepPlan && !session.inPlanMode() ? keptPlan(session.entries()) : undefined
}

export function restorePlan(services: Needs, session: Session): void {
  const kept = planToKeep(services, session)
  if (!kept) return
  const { plan, submittedAs, words, brief, note, language, title, inPlace } = kept
  // A summary can quote the plan and drop the rest.
  const lostPlan = !session.holds(plan, submittedAs)
  const lostOf = (texts: (string | undefined)[]): string[] =>
    texts.filter(text => text !== undefined).filter(text => !session.holds(text))
  const writtenHere = inPlace ? latestPlan(session.id, session.entries()) : undefined
  const lost = [
    ...lostOf(writtenHere ? [wordsBeforePlan(session, writtenHere, language)] : words.before),
    ...(lostPlan ? [plan] : []),
    ...lostOf([...words.after, brief, noteText(note, language)]),
  ]
  const reminder = join(
    lost.length > 0 ? planReminder(lost, lostPlan, language) : undefined,
    wordsSince(session, writtenHere?.seq ?? -1, language),
  )
  if (reminder !== '') session.remind(reminder, title)
}

export async function releasePlan(session: Session): Promise<void> {
  if (!keptPlan(session.entries())) return
  session.addCard(writeCard({ kind: 'released' }))
  await session.flush()
}
