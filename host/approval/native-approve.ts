/** DSH's own Approve carries no text, so the executor would not know that its plan is kept in a file. */
import type { Session } from '../dsh/port.ts'
import { latestPlan } from '../plan/plans.ts'
import { planFileNotice } from '../prompts/runs/brief.ts'
import { planFileOf } from '../revision/kept-in.ts'
import type { ApprovalServices } from './services.ts'

/** Names the plan's file before the first step after an approval, unless our own approval has named it already. */
export function nameThePlanFile(services: Pick<ApprovalServices, 'revisions' | 'page'>, session: Session): void {
  const entries = session.entries()
  const last = entries.findLast(({ type }) => type === 'verdict' || type === 'step' || type === 'turn-end')
  const plan = last?.type === 'verdict' && last.approved ? latestPlan(session.id, entries) : undefined
  const planFile = plan && planFileOf(services, { session, plan })
  if (!plan || !planFile) return
  const isTold = (['en', 'zh'] as const).some(language => session.holds(planFileNotice(planFile, language)))
  if (!isTold) session.remind(planFileNotice(planFile, services.page.language), planFile)
}
