/** The endpoints that edit a plan, comment on it and save it, and what the dialog shows of all that. */
import { type Comment, LIMITS, type Revising, type RevisionResults } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import { checkLength } from '../execution/checks.ts'
import { changeMarkup, type CurrentMarkup, markupOf, revisionOf } from '../revision/markup.ts'
import { writePlanFile } from '../revision/plan-file.ts'
import { quoted, sendBack } from '../revision/send-back.ts'
import type { Services } from '../execution/services.ts'
import { staleFiles } from '../revision/stale.ts'
import { latestSubject, namedSubject, openSession, provenRun, revisedSubject } from '../execution/standing.ts'
import type { Subject } from '../execution/subject.ts'
import { sha256 } from '../plan/hash.ts'
import { normalized, readDocument } from '../plan/markdown/blocks.ts'
import { changesBetween, diff, passagesOf, within } from '../plan/markdown/diff.ts'
import { sectionsOf } from '../plan/markdown/sections.ts'
import { earlierDrafts, entriesAfter, startedIn } from '../plan/plans.ts'
import { titleOf } from '../plan/title.ts'
import type { Handlers } from './dispatch.ts'

function withComment(comments: Comment[], comment: Comment): Comment[] {
  const others = comments.filter(({ section }) => section !== comment.section)
  if (comment.text.trim() === '') return others
  if (others.length >= LIMITS.comments) throw new Refusal('too-many-comments', { limit: LIMITS.comments })
  return [...others, comment]
}

export function revisionHandlers(services: Services): Handlers<keyof RevisionResults> {
  const { dsh, revisions } = services
  return {
    'sections': async ({ text }) => sectionsOf(readDocument(text)),
    'revision.use': async ({ review, text }) => {
      if (text.trim() === '') throw new Refusal('plan-empty')
      checkLength(text, LIMITS.planChars, 'revision-too-long')
      const subject = await namedSubject(dsh, review)
      const unchanged = normalized(text) === normalized(subject.plan.plan)
      const revision = unchanged ? undefined : { of: review.planHash, hash: sha256(text), text }
      await changeMarkup(revisions, subject, () => ({ revision }))
      return { hash: revision?.hash ?? null }
    },
    'revision.discard': async ({ review }) => {
      await changeMarkup(revisions, await namedSubject(dsh, review), () => ({ revision: undefined }))
      return null
    },
    // A comment outlasts its draft, so one that arrives just after a new draft is still taken.
    'revision.comment': async ({ review, comment }) => {
      checkLength(comment.text, LIMITS.commentChars, 'comment-too-long')
      const subject = latestSubject(await openSession(dsh, review.sessionId))
      await changeMarkup(revisions, subject, ({ comments }) => ({ comments: withComment(comments, comment) }))
      return null
    },
    'revision.send': ({ review, language }) => sendBack(services, review, language).then(() => null),
    'plan.save': async ({ review, revision, path, overwrite }) => {
      const { session, plan } = revisedSubject(services, await namedSubject(dsh, review), revision)
      return writePlanFile(session, path, plan.plan, overwrite)
    },
  }
}

function draftOf({ session, plan }: Subject, markup: CurrentMarkup): Revising['draft'] {
  const previous = earlierDrafts(session.entries(), plan).at(-1)
  // What was sent on a file or an answer is answered by the first draft.
  const answers =
    markup.sent &&
    markup.sent.planSeq >= (previous?.seq ?? -1) &&
    markup.sent.planSeq < plan.seq &&
    plan.origin.kind !== 'file'
  const sent = answers ? markup.sent : undefined
  const before = sent?.text ?? previous?.plan
  if (before === undefined) return null
  const differences = diff(before, plan.plan)
  const sections = sent?.comments.length ? sectionsOf(readDocument(before)) : []
  const elsewhere = new Set(differences)
  const answered = (sent?.comments ?? []).map(comment => {
    const section = sections.find(({ id }) => id === comment.section)
    const own = section ? within(differences, section) : []
    for (const difference of own) if (difference.kind !== 'same') elsewhere.delete(difference)
    return { ...comment, changes: passagesOf(own) }
  })
  return { since: sent?.edited ? 'revision' : 'draft', changes: passagesOf([...elsewhere]), answered }
}

export async function revisingOf(services: Services, subject: Subject): Promise<Revising> {
  const stale = await staleFiles(services, subject)
  const markup = markupOf(services.revisions, subject)
  const edit = markup.revision && {
    hash: markup.revision.hash,
    title: titleOf(markup.revision.text),
    text: markup.revision.text,
  }
  // The native Approve runs the planner's text, whatever edit is waiting.
  const passedOver =
    provenRun(subject) && startedIn(entriesAfter(subject.session.entries(), subject.plan.seq))?.revision !== edit?.text
  const revision = !passedOver && revisionOf(services.revisions, subject) && edit
  return {
    revision: revision ? { ...revision, changes: changesBetween(subject.plan.plan, revision.text) } : null,
    earlierRevision: revision ? null : (edit ?? null),
    comments: quoted(markup.comments, revision ? revision.text : subject.plan.plan),
    draft: draftOf(subject, markup),
    stale,
  }
}
