/** What of a plan's stored edit and comments applies to one of its versions. */
import type { AnchoredComment, PlanStatus } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import type { Subject } from '../session/subject.ts'
import { sha256 } from '../hash.ts'
import { type Lineage, lineageOf } from '../plan/lineage.ts'
import { normalized } from '../plan/markdown/blocks.ts'
import type { Markup, Owner, Revisions } from '../storage/revisions.ts'
import { anchored, carried, type Texts } from './comments.ts'

export type CurrentMarkup = Omit<Markup, 'changedAt' | 'comments'> & { comments: AnchoredComment[] }

export function ownerOf({ session, plan }: Subject): Lineage & Owner {
  return { sessionId: session.id, ...lineageOf(session.entries(), plan) }
}

export function textsOf(plan: string, { revision }: Pick<Markup, 'revision'>): Texts {
  return { plan, chosen: revision?.of === sha256(plan) ? revision.text : plan }
}

/**
 * An edit and comments outlast new drafts; an edit only until the planner has answered it, or it has become the plan.
 */
export function markupOf(revisions: Revisions, subject: Subject): CurrentMarkup {
  const { plan } = subject
  const owner = ownerOf(subject)
  const stored = revisions.get(owner)
  if (!stored) return { planSeq: plan.seq, comments: [] }
  // That version may have left the log since, in a crash or by being set aside.
  const writtenFor = owner.versions.find(({ seq }) => seq === stored.planSeq) ?? plan
  const texts = textsOf(writtenFor.plan, stored)
  const comments = anchored(stored.comments, texts)
  if (stored.planSeq === plan.seq) return { ...stored, comments }

  const { revision, copies } = stored
  const sent = stored.sent?.planSeq === stored.planSeq ? stored.sent : undefined
  const settled = revision && (revision.text === sent?.text || normalized(revision.text) === normalized(plan.plan))
  return {
    planSeq: plan.seq,
    comments: carried(comments, texts, plan.plan),
    sent,
    revision: settled ? undefined : revision,
    copies,
  }
}

export function changeMarkup(
  revisions: Revisions,
  subject: Subject,
  change: (markup: CurrentMarkup) => Partial<Markup>,
): Promise<void> {
  return revisions.update(ownerOf(subject), () => {
    const owner = ownerOf(subject)
    const writtenFor = revisions.get(owner)?.planSeq
    if (owner.versions.some(({ seq }) => seq === writtenFor && seq > subject.plan.seq))
      throw new Refusal('plan-changed')
    const markup = markupOf(revisions, subject)
    return { ...markup, ...change(markup) }
  })
}

/** The user's edit of this very version. */
export function revisionOf(revisions: Revisions, subject: Subject): Markup['revision'] {
  const { revision } = markupOf(revisions, subject)
  return revision?.of === subject.plan.review.planHash ? revision : undefined
}

export function waitingOn(revisions: Revisions, subject: Subject): Pick<PlanStatus, 'lineage' | 'waiting'> {
  const markup = markupOf(revisions, subject)
  const revision = markup.revision?.of === subject.plan.review.planHash ? markup.revision.hash : undefined
  const comments = markup.comments.length
  const owner = ownerOf(subject)
  const lineage = owner.id
  if (revisions.damage(owner)) return { lineage, waiting: { revision, comments, unreadable: true } }
  return revision === undefined && comments === 0 ? { lineage } : { lineage, waiting: { revision, comments } }
}
