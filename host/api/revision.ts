/** The endpoints that edit a plan, comment on it and save it, and what the dialog shows of all that. */
import { offerPlan } from '../approval/offer.ts'
import { sendBack } from '../approval/send-back.ts'
import { provenRun, revisedSubject } from '../approval/standing.ts'
import type { Revising, RevisionResults } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import { anchoredSections } from '../plan/markdown/anchors.ts'
import { changesBetween } from '../plan/markdown/diff.ts'
import { entriesAfter, revisionRunIn } from '../plan/plans.ts'
import { titleOf } from '../plan/title.ts'
import { quoted } from '../revision/comments.ts'
import { draftOf } from '../revision/draft.ts'
import { anyNamedSubject, discardEdit, storeComment, storeEdit } from '../revision/edits.ts'
import { fileChangeOf } from '../revision/file-change.ts'
import { likelyPlans } from '../revision/likely-plans.ts'
import { markupOf, ownerOf, textsOf } from '../revision/markup.ts'
import { readPlanAt } from '../revision/plan-file.ts'
import { ownFileOf, savePlan } from '../revision/save.ts'
import type { RevisionServices } from '../revision/services.ts'
import { stalenessOf } from '../revision/stale.ts'
import type { Services } from '../services.ts'
import { latestSubject, namedSubject, openSession, type Subject } from '../session/subject.ts'
import type { Handlers } from './dispatch.ts'

export function revisionHandlers(
  services: Pick<Services, 'dsh' | 'runs' | 'revisions' | 'operations' | 'unmigrated'>,
): Handlers<keyof RevisionResults> {
  const { dsh } = services
  return {
    'sections': async ({ text, review }) =>
      anchoredSections(text, review ? (await anyNamedSubject(services, review)).plan.plan : text),
    'revision.use': request => storeEdit(services, request),
    'revision.discard': request => discardEdit(services, request).then(() => null),
    'revision.comment': request => storeComment(services, request).then(() => null),
    'revision.send': ({ review, language }) => sendBack(services, review, language).then(() => null),
    'plan.save': async ({ review, revision, path, overwrite }) => {
      const subject = await namedSubject(dsh, review)
      return savePlan(services, subject, revisedSubject(services, subject, revision).plan.plan, path, overwrite)
    },
    'plan.files': async ({ sessionId }) => likelyPlans(await openSession(dsh, sessionId)),
    'plan.open': async ({ sessionId, path }) => {
      const session = await openSession(dsh, sessionId)
      await offerPlan(services, session, await readPlanAt(session, path))
      return latestSubject(session).plan.review
    },
    'plan.reread': async ({ review }) => {
      const { session, plan } = await namedSubject(dsh, review)
      if (plan.origin.kind !== 'file') throw new Refusal('bad-request', { detail: 'the plan is not from a file' })
      await offerPlan(services, session, await readPlanAt(session, plan.origin.path))
      return latestSubject(session).plan.review
    },
  }
}

export async function revisingOf(services: RevisionServices, subject: Subject): Promise<Revising> {
  const { session, plan } = subject
  const staleness = await stalenessOf(services, subject)
  const markup = markupOf(services.revisions, subject)
  const edit = markup.revision && {
    hash: markup.revision.hash,
    title: titleOf(markup.revision.text),
    text: markup.revision.text,
  }
  // The native Approve runs the planner's text, whatever edit is waiting.
  const passedOver = provenRun(subject) && revisionRunIn(entriesAfter(session.entries(), plan.seq)) !== edit?.text
  const revision = !passedOver && markup.revision?.of === plan.review.planHash && edit
  const texts = textsOf(plan.plan, passedOver ? {} : markup)
  return {
    revision: revision ? { ...revision, changes: changesBetween(plan.plan, revision.text) } : null,
    earlierRevision: revision ? null : (edit ?? null),
    comments: quoted(markup.comments, texts),
    draft: draftOf(subject, markup),
    ownFile: ownFileOf(services, subject),
    ...staleness,
    file: await fileChangeOf(services, subject),
    unreadable: services.revisions.damage(ownerOf(subject)),
  }
}
