/** What of a session's stored edit and comments applies to its latest plan. */
import type { PlanStatus } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import type { Entry } from '../dsh/port.ts'
import { entriesAfter, startedIn } from '../plan/plans.ts'
import type { Markup, Revisions } from '../storage/revisions.ts'
import type { Subject } from '../execution/subject.ts'

export type CurrentMarkup = Omit<Markup, 'changedAt'>

function holdsRun(entries: readonly Entry[]): boolean {
  return entries.some(entry => entry.type === 'verdict' && entry.approved) || startedIn(entries) !== undefined
}

/** An edit and comments outlast new drafts. They end with a plan that runs, and an edit also once the planner has answered it. */
export function markupOf(revisions: Revisions, { session, plan }: Subject): CurrentMarkup {
  const stored = revisions.get(session.id)
  if (stored?.planSeq === plan.seq) return stored
  if (!stored || holdsRun(entriesAfter(session.entries(), stored.planSeq).filter(({ seq }) => seq < plan.seq))) {
    return { planSeq: plan.seq, comments: [] }
  }
  const sent = stored.sent?.planSeq === stored.planSeq ? stored.sent : undefined
  return {
    planSeq: plan.seq,
    comments: stored.comments,
    sent,
    revision: stored.revision?.text === sent?.text ? undefined : stored.revision,
  }
}

export function changeMarkup(
  revisions: Revisions,
  subject: Subject,
  change: (markup: CurrentMarkup) => Partial<Markup>,
): Promise<void> {
  return revisions.update(subject.session.id, () => {
    if ((revisions.get(subject.session.id)?.planSeq ?? -1) > subject.plan.seq) throw new Refusal('plan-changed')
    const markup = markupOf(revisions, subject)
    return { ...markup, ...change(markup) }
  })
}

/** The user's edit of this very plan. */
export function revisionOf(revisions: Revisions, subject: Subject): Markup['revision'] {
  const { revision } = markupOf(revisions, subject)
  return revision?.of === subject.plan.review.planHash ? revision : undefined
}

export function waitingOn(revisions: Revisions, subject: Subject): Pick<PlanStatus, 'waiting'> {
  const revision = revisionOf(revisions, subject)?.hash
  const comments = markupOf(revisions, subject).comments.length
  return revision === undefined && comments === 0 ? {} : { waiting: { revision, comments } }
}
