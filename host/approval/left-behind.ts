/** What a plan started without, as after DSH's own Approve, and giving that to its executor afterwards. */
import { type AmendRequest, type PlanStatus, writeCard } from '../contract.ts'
import { orRefuse, Refusal } from '../contract/refusal.ts'
import { entriesAfter, revisionRunIn } from '../plan/plans.ts'
import type { Proof } from '../plan/proof.ts'
import { titleOf } from '../plan/title.ts'
import { amendment } from '../prompts/first-message.ts'
import { changeMarkup, markupOf } from '../revision/markup.ts'
import { lookUp } from '../runs/adoption/find.ts'
import type { AdoptionServices } from '../runs/adoption/services.ts'
import { firstRunOf } from '../runs/start/compose.ts'
import { requireContinuable } from '../session/requirements.ts'
import { namedSubject, type Subject } from '../session/subject.ts'
import { saidTo } from '../session/users-words.ts'
import type { ApprovalServices } from './services.ts'
import { provenRun } from './standing.ts'

type Needs = AdoptionServices & Pick<ApprovalServices, 'revisions'>

/** Only our own routes record the request that started a plan. */
export const wasApprovedOnCard = ({ session }: Subject, { sessionId, request }: Proof): boolean =>
  sessionId === session.id && request === undefined

/** The dialog asks about comments, and about an edit of an earlier draft, so a start from there has left them by choice. */
export function leftBehindBy(
  { revisions }: Pick<ApprovalServices, 'revisions'>,
  subject: Subject,
  proof: Proof,
): PlanStatus['leftBehind'] {
  const { session, plan } = subject
  const { revision, comments } = markupOf(revisions, subject)
  const unasked = wasApprovedOnCard(subject, proof)
  const isNotRun = revision && revisionRunIn(entriesAfter(session.entries(), plan.seq)) !== revision.text
  const left: PlanStatus['leftBehind'] = []
  if (isNotRun && (unasked || revision.of === plan.review.planHash)) left.push('edit')
  if (comments.length > 0 && unasked) left.push('comments')
  return left.length > 0 ? left : undefined
}

export async function amend(services: Needs, { review, revision, note, model, language }: AmendRequest): Promise<void> {
  const { dsh, revisions } = services
  const subject = await namedSubject(dsh, review)
  const { session, plan } = subject
  if (provenRun(subject)?.sessionId !== session.id)
    throw new Refusal('bad-request', { detail: 'the plan does not run here' })
  const edit = revision === undefined ? undefined : markupOf(revisions, subject).revision
  if (edit?.hash !== revision) throw new Refusal('revision-changed')
  const text = amendment(edit?.text, note, language)
  if (text === '' && !model) throw new Refusal('nothing-to-send')

  const current = await session.model()
  await requireContinuable(dsh, session, model ?? current, current)
  // An edit of an earlier draft becomes this one's.
  if (edit && edit.of !== review.planHash)
    await changeMarkup(revisions, subject, () => ({ revision: { ...edit, of: review.planHash } }))
  if (model) await orRefuse('model-unavailable', () => session.selectModel(model))
  const said = saidTo(entriesAfter(session.entries(), plan.seq), session.queued())
  if (text !== '' && !said.some(earlier => earlier.text === text)) session.steer(text)
  if (edit) await recordEdit(services, subject, edit.text)
  await orRefuse('storage-failed', () => session.flush())
}

/** From now on the edit is the plan that the page shows, that a compaction gives back and that runs again. */
async function recordEdit(services: Needs, { session, plan }: Subject, text: string): Promise<void> {
  if (revisionRunIn(entriesAfter(session.entries(), plan.seq)) !== text)
    session.addCard(writeCard({ kind: 'amended', revision: text }))
  // Storing the run first keeps an adoption that is under way from storing the older text.
  const run = await lookUp(services, firstRunOf(plan), true)
  if (run) services.engine.dispatch(run.ref, { type: 'amended', plan: text, title: titleOf(text) })
}
