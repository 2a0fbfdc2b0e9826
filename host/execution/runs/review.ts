/** Asks the planner what it makes of a run. */
import type { Language, ReviewPreview, RunRef } from '../../contract.ts'
import { orRefuse, Refusal } from '../../contract/refusal.ts'
import { digestOf } from '../../plan/hash.ts'
import { holdsDelivery } from '../../plan/plans.ts'
import { reviewRequest } from '../../plan/runs/messages.ts'
import { sendInMode } from '../in-place.ts'
import type { Services } from '../services.ts'
import { findRun } from './find.ts'
import { filesOf, toldIn, viewOf } from './view.ts'

const deliveryIdOf = (digest: string): string => `great-plan-review-${digest.slice(0, 32)}`

export async function previewReview(services: Services, ref: RunRef, language: Language): Promise<ReviewPreview> {
  const found = await findRun(services, ref)
  const { session, plan } = found
  const [run, files, told] = await Promise.all([
    viewOf(services, found),
    filesOf(services, found),
    toldIn(services, found),
  ])
  const text = reviewRequest(run, files, told, plan.revised ? plan.plan : undefined, language)
  const digest = digestOf([ref, text])
  return {
    text,
    digest,
    sent: holdsDelivery(session.entries(), deliveryIdOf(digest)),
    obstacle: session.running() ? { code: 'turn-running' } : null,
  }
}

export async function sendReview(services: Services, ref: RunRef, language: Language, shown: string): Promise<void> {
  const { session, plan } = await findRun(services, ref)
  const deliveryId = deliveryIdOf(shown)
  await services.steering.run(plan.review, deliveryId, 'starting', async () => {
    if (holdsDelivery(session.entries(), deliveryId)) return
    const { text, digest } = await previewReview(services, ref, language)
    if (digest !== shown) throw new Refusal('preview-changed')
    // In plan mode it can change nothing, and a follow-up plan is an ordinary review.
    await sendInMode(session, { deliveryId, text, images: [] }, session.canPlan())
    if (!holdsDelivery(session.entries(), deliveryId)) throw new Refusal('start-unconfirmed')
    await orRefuse('start-unconfirmed', () => session.flush())
  })
}
