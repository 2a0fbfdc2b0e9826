/** DSH's own Approve carries no text, so the executor would lack the plan's file and the words that a summary took. */
import type { Session } from '../dsh/port.ts'
import { latestPlan } from '../plan/plans.ts'
import { planFileNotice } from '../prompts/runs/brief.ts'
import { planFileOf } from '../revision/kept-in.ts'
import { wordsForApproval } from '../session/summarized-words.ts'
import type { ApprovalServices } from './services.ts'

/** Tells the executor both before the first step after an approval, unless our own approval has told it already. */
export function briefAfterApproval(services: Pick<ApprovalServices, 'revisions' | 'page'>, session: Session): void {
  const entries = session.entries()
  const last = entries.findLast(({ type }) => type === 'verdict' || type === 'step' || type === 'turn-end')
  const plan = last?.type === 'verdict' && last.approved ? latestPlan(session.id, entries) : undefined
  if (!plan) return
  const said = wordsForApproval(session, plan, services.page.language)
  if (said) session.remind(said, plan.title)

  const planFile = planFileOf(services, { session, plan })
  if (!planFile) return
  const isTold = (['en', 'zh'] as const).some(language => session.holds(planFileNotice(planFile, language)))
  if (!isTold) session.remind(planFileNotice(planFile, services.page.language), planFile)
}
