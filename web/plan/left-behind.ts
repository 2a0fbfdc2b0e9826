/** What DSH's own Approve does not take along. */
import { type ModelChoice, type PlanStatus, sameChoice } from '../../host/contract.ts'
import { type Changes, shapesFreshSession } from './kept-choices.ts'

export type Omitted = 'edit' | 'typing' | 'comments' | 'unreadable' | 'note' | 'file' | 'check' | 'model' | 'options'

/** The model that the user chose in the dialog, if DSH's Approve runs, or ran, on another. */
export function unusedModel({ approveRunsOn }: PlanStatus, { model }: Changes): ModelChoice | undefined {
  return model && approveRunsOn && !sameChoice(model, approveRunsOn) ? model : undefined
}

/** Only the browser knows of typing, notes and choices. */
export function omittedByApprove(
  plan: PlanStatus,
  own: { typing: boolean; note: boolean; changes: Changes },
): Omitted[] {
  if (plan.standing.state !== 'pending') return []
  const { waiting, changedCopy } = plan
  const candidates: [Omitted, unknown][] = [
    ['edit', waiting?.revision],
    ['typing', own.typing],
    ['comments', waiting?.comments],
    ['unreadable', waiting?.unreadable],
    ['note', own.note],
    ['file', changedCopy],
    ['check', own.changes.checked !== false && own.changes.check?.trim()],
    ['model', unusedModel(plan, own.changes)],
    ['options', shapesFreshSession({ ...own.changes, model: undefined })],
  ]
  return candidates.flatMap(([thing, isThere]) => (isThere ? thing : []))
}
