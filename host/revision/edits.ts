/** Stores what the user does in the editor. */
import { type Comment, LIMITS, type ReviewRef } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import { sha256 } from '../hash.ts'
import { normalized } from '../plan/markdown/blocks.ts'
import { planOf, sameReview } from '../plan/plans.ts'
import { requireFits } from '../session/requirements.ts'
import { namedSubject, openSession, type Subject } from '../session/subject.ts'
import type { Markup } from '../storage/revisions.ts'
import { anchored, carried, quoted, withComment } from './comments.ts'
import { changeMarkup, ownerOf, textsOf } from './markup.ts'
import type { RevisionServices } from './services.ts'
import { noteEdit } from './stale.ts'

/** The plan that a request names, though another may have followed it. */
export async function anyNamedSubject({ dsh }: Pick<RevisionServices, 'dsh'>, review: ReviewRef): Promise<Subject> {
  const session = await openSession(dsh, review.sessionId)
  const plan = session
    .entries()
    .filter(entry => entry.type === 'plan')
    .filter(entry => entry.callId === review.callId)
    .map(entry => planOf(session.id, entry))
    .findLast(candidate => sameReview(candidate.review, review))
  if (!plan) throw new Refusal('plan-changed')
  return { session, plan }
}

/** With `replaces`, an edit that the caller has not seen is left as it is. */
function replaceRevision(
  { revisions }: Pick<RevisionServices, 'revisions'>,
  subject: Subject,
  revision: Markup['revision'],
  replaces: string | null | undefined,
): Promise<void> {
  return changeMarkup(revisions, subject, ({ revision: stored }) => {
    if (stored && replaces !== undefined && stored.hash !== replaces && stored.hash !== revision?.hash)
      throw new Refusal('revision-changed')
    return { revision: revision && { ...revision, namedLater: stored?.namedLater } }
  })
}

export async function storeEdit(
  services: RevisionServices,
  { review, text, replaces }: { review: ReviewRef; text: string; replaces?: string | null },
): Promise<{ hash: string | null }> {
  if (text.trim() === '') throw new Refusal('plan-empty')
  requireFits(text, LIMITS.planChars, 'revision-too-long')
  const subject = await namedSubject(services.dsh, review)
  const unchanged = normalized(text) === normalized(subject.plan.plan)
  const revision = unchanged ? undefined : { of: review.planHash, hash: sha256(text), text }
  await replaceRevision(services, subject, revision, replaces)
  if (revision) await noteEdit(services, subject)
  return { hash: revision?.hash ?? null }
}

export async function discardEdit(
  services: RevisionServices,
  { review, replaces }: { review: ReviewRef; replaces?: string | null },
): Promise<void> {
  await replaceRevision(services, await namedSubject(services.dsh, review), undefined, replaces)
}

/** A comment that arrives just after a new draft goes to that draft. After another plan, it stays with its own. */
export async function storeComment(
  services: RevisionServices,
  { review, comment, replaces }: { review: ReviewRef; comment: Comment; replaces?: string },
): Promise<void> {
  requireFits(comment.text, LIMITS.commentChars, 'comment-too-long')
  const named = await anyNamedSubject(services, review)
  const latest = { session: named.session, plan: planOf(review.sessionId, ownerOf(named).versions.at(-1)!) }
  await changeMarkup(services.revisions, latest, markup => {
    const texts = textsOf(named.plan.plan, markup)
    const shown = comment.anchor || named.plan.seq !== latest.plan.seq ? [] : quoted(markup.comments, texts)
    const anchor = comment.anchor ?? shown.find(({ section }) => section === comment.section)?.anchor
    const [own] = carried(anchored([{ ...comment, anchor }], texts), texts, latest.plan.plan)
    return { comments: withComment(markup.comments, own!, replaces) }
  })
}
