/** Gives the planner the user's comments and edits. */
import { randomUUID } from 'node:crypto'
import type { AnchoredComment, Language, ReviewRef } from '../contract.ts'
import { orRefuse, Refusal } from '../contract/refusal.ts'
import type { Review, Session } from '../dsh/port.ts'
import { FEEDBACK_DELIVERY } from '../plan/lineage.ts'
import { patchBetween } from '../plan/markdown/patch.ts'
import { holdsDelivery, turnEndedAfter } from '../plan/plans.ts'
import { feedbackFollows, feedbackText } from '../prompts/feedback.ts'
import { anchored, quoted } from '../revision/comments.ts'
import { changeMarkup, markupOf, revisionOf } from '../revision/markup.ts'
import { START_TIMEOUT_MS, until, withdrawDelivery } from '../session/delivery.ts'
import { requireUnarchived } from '../session/requirements.ts'
import { namedSubject, type Subject } from '../session/subject.ts'
import type { ApprovalServices } from './services.ts'
import { authorize, lostRace, standingOf } from './standing.ts'

/** DSH cuts the middle out of a tool result of about 50,000 bytes, and a review's answer is one. */
const LONGEST_ANSWER_BYTES = 24_000

function answerReview({ session, plan }: Subject, review: Review, text: string, language: Language): Promise<boolean> {
  if (Buffer.byteLength(text) <= LONGEST_ANSWER_BYTES) return review.sendBack(text)
  return review.hold(async () => {
    if (!(await review.sendBack(feedbackFollows(language)))) return false
    const deliveryId = FEEDBACK_DELIVERY + randomUUID()
    const withdraw = session.inject({ deliveryId, text })
    void until(
      session,
      () => holdsDelivery(session.entries(), deliveryId) || turnEndedAfter(session.entries(), plan.seq),
    ).then(withdraw)
    return true
  })
}

/**
 * With no review to answer, the feedback is sent as a message. Plan mode is switched on, so that a new draft comes back
 * for review.
 */
async function sendAsMessage(session: Session, text: string): Promise<void> {
  requireUnarchived(session)
  const deliveryId = FEEDBACK_DELIVERY + randomUUID()
  const logged = () => holdsDelivery(session.entries(), deliveryId)
  const wasPlanning = session.inPlanMode()
  if (!wasPlanning) session.setPlanMode(true)
  try {
    await orRefuse('delivery-failed', () => session.send({ deliveryId, text, images: [] }))
    await until(session, () => logged() || !session.running(), START_TIMEOUT_MS)
    if (!logged()) throw new Refusal('delivery-failed')
  } catch (error) {
    withdrawDelivery(session, deliveryId)
    if (!wasPlanning) session.setPlanMode(false)
    throw error
  }
}

export function sendBack(
  services: Pick<ApprovalServices, 'dsh' | 'runs' | 'revisions' | 'operations' | 'unmigrated'>,
  named: ReviewRef,
  language: Language,
): Promise<void> {
  const { dsh, revisions, operations } = services
  return operations.run(named, 'send-back', 'starting', async () => {
    const subject = await namedSubject(dsh, named)
    const { session, plan } = subject
    const review = authorize(services, await standingOf(services, subject))
    const revision = revisionOf(revisions, subject)
    const text = revision?.text ?? plan.plan
    const texts = { plan: plan.plan, chosen: text }
    const comments = quoted(markupOf(revisions, subject).comments, texts)
    if (!revision && comments.length === 0) throw new Refusal('nothing-to-send')

    const patch = patchBetween(plan.plan, text)
    const feedback = feedbackText(
      { comments, patch, plan: review || session.holds(plan.plan, plan) ? undefined : plan.plan },
      language,
    )
    if (!review) await sendAsMessage(session, feedback)
    else if (!(await answerReview(subject, review, feedback, language))) throw await lostRace(services, subject)

    const isSent = (comment: AnchoredComment) =>
      comments.some(({ anchor, text }) => anchor === comment.anchor && text === comment.text)
    await changeMarkup(revisions, subject, ({ sent, comments: stored }) => {
      const before = sent?.planSeq === plan.seq ? anchored(sent.comments, { plan: plan.plan, chosen: sent.text }) : []
      // An edit since the last sending may have moved their sections.
      const all = [...quoted(before, texts), ...comments]
      return {
        comments: stored.filter(comment => !isSent(comment)),
        sent: {
          planSeq: plan.seq,
          text,
          edited: revision !== undefined,
          comments: all.map(({ quote: _quote, ...comment }) => comment),
        },
      }
    })
  })
}
