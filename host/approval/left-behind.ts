/** What a plan started without, as after DSH's own Approve, and giving that to its executor afterwards. */
import type { AmendRequest, PlanStatus } from '../contract.ts'
import { orRefuse, Refusal } from '../contract/refusal.ts'
import { entriesAfter, startedIn } from '../plan/plans.ts'
import type { Proof } from '../plan/proof.ts'
import { amendment } from '../prompts/first-message.ts'
import { markupOf } from '../revision/markup.ts'
import { requireContinuable } from '../session/requirements.ts'
import { namedSubject, type Subject } from '../session/subject.ts'
import { saidTo } from '../session/users-words.ts'
import type { ApprovalServices } from './services.ts'
import { provenRun } from './standing.ts'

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
  const started = startedIn(entriesAfter(session.entries(), plan.seq))
  const passedOver = started && revision?.of === plan.review.planHash && started.revision !== revision.text
  const left: PlanStatus['leftBehind'] = []
  if (revision && (unasked || passedOver)) left.push('edit')
  if (comments.length > 0 && unasked) left.push('comments')
  return left.length > 0 ? left : undefined
}

export async function amend(
  { dsh, revisions }: Pick<ApprovalServices, 'dsh' | 'revisions'>,
  { review, revision, note, model, language }: AmendRequest,
): Promise<void> {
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
  if (model) await orRefuse('model-unavailable', () => session.selectModel(model))
  const said = saidTo(entriesAfter(session.entries(), plan.seq), session.queued())
  if (text !== '' && !said.some(earlier => earlier.text === text)) session.steer(text)
  await orRefuse('storage-failed', () => session.flush())
}
