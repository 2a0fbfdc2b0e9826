/** Keeps a running plan in the executor's context. */
import { type Language, writeCard } from '../contract.ts'
import type { Session } from '../dsh/port.ts'
import { type KeptPlan, keptPlan } from '../plan/kept.ts'
import { entriesAfter, latestPlan } from '../plan/plans.ts'
import { latestThatFit, tickedAtFirst } from '../plan/utterances.ts'
import { noteText, planReminder, quoteSaid } from '../prompts/first-message.ts'
import { join } from '../prompts/quoting.ts'
import { WORDING } from '../prompts/wording.ts'
import type { Preferences } from '../storage/preferences.ts'
import { saidIn, wordsOf } from './users-words.ts'

type Needs = { preferences: Pick<Preferences, 'settings'> }

export function planToKeep({ preferences }: Needs, session: Session): KeptPlan | undefined {
  return preferences.settings().keepPlan && !session.inPlanMode() ? keptPlan(session.entries()) : undefined
}

/**
 * Quotes what the user said while planning here, if compaction took it. The quote is bounded, since nobody has
 * previewed it: a long paste would fill the context again as soon as it was emptied.
 */
function lostPlanningWords(session: Session, language: Language): string | undefined {
  const entries = session.entries()
  const plan = latestPlan(session.id, entries)!
  const said = wordsOf(entries, [], plan).planning.filter(({ seq }) => seq < plan.seq)
  const kept = new Set(tickedAtFirst(said))
  const lost = said.filter(({ id, text }) => kept.has(id) && !session.holds(text))
  return quoteSaid(WORDING[language].instructions, lost, [], language)
}

/**
 * Quotes what the user said since the plan, within the same bound. Without "skip step 3", said in mid-run, the plan
 * alone would bring step 3 back.
 */
function lostLaterWords(session: Session, { inPlace, language }: KeptPlan): string | undefined {
  const entries = session.entries()
  const sincePlan = inPlace ? entriesAfter(entries, latestPlan(session.id, entries)!.seq) : entries
  const lost = latestThatFit(sincePlan.flatMap(saidIn)).filter(({ text }) => !session.holds(text))
  return quoteSaid(WORDING[language].saidSince, lost.toReversed(), [], language)
}

export function restorePlan(services: Needs, session: Session): void {
  const kept = planToKeep(services, session)
  if (!kept) return
  const { plan, submittedAs, words, brief, note, language, title, inPlace } = kept
  // A summary can quote the plan and drop the rest.
  const lostPlan = !session.holds(plan, submittedAs)
  const lostOf = (texts: (string | undefined)[]): string[] =>
    texts.filter(text => text !== undefined).filter(text => !session.holds(text))
  const lost = [
    ...lostOf(inPlace ? [lostPlanningWords(session, language)] : words.before),
    ...(lostPlan ? [plan] : []),
    ...lostOf([...words.after, brief, noteText(note, language)]),
  ]
  if (lost.length > 0)
    session.remind(join(planReminder(lost, lostPlan, language), lostLaterWords(session, kept)), title)
}

export async function releasePlan(session: Session): Promise<void> {
  if (!keptPlan(session.entries())) return
  session.addCard(writeCard({ kind: 'released' }))
  await session.flush()
}
