/** Takes a plan away from its review: check, write the receipt, claim. `handoff.ts` does the rest. */
import type { ExecuteRequest, Execution } from '../contract.ts'
import type { Dsh, Review } from '../dsh/port.ts'
import { openingOf } from '../plan/first-message.ts'
import { wordsDigest } from '../plan/utterances.ts'
import { orRefuse, Refusal } from '../contract/refusal.ts'
import { checkModel, requireFeature } from './checks.ts'
import { checkComposition, checkPhases, compose, type Composition } from './preview.ts'
import { handOff, settle } from './handoff.ts'
import type { Attempt } from './in-place.ts'
import { type Order, type Setup, slotOf, type Unfinished } from '../storage/receipts.ts'
import { runKey } from '../storage/runs.ts'
import type { Services } from './services.ts'
import { isOutdated, lostRace } from './standing.ts'
import type { Subject } from './subject.ts'
import { freeTargetId, inspectTarget, targetIdOf } from './target.ts'

type FreshAttempt = Attempt & { request: Extract<ExecuteRequest, { route: 'fresh' }> }

export async function runFresh(
  services: Services,
  attempt: FreshAttempt,
  review: Review | undefined,
): Promise<Execution> {
  const { dsh, receipts } = services
  const { session, plan, key } = attempt
  requireFeature(dsh, 'fresh')
  const order = await orderOf(services, attempt)
  await checkOrder(dsh, attempt, order)

  // A review that is still waiting was never claimed, so its plan has had no target yet.
  const targetId = review ? targetIdOf(plan, 0) : await freeTargetId(dsh, plan, order)
  const receipt: Unfinished = {
    state: 'starting',
    review: plan.review,
    planSeq: plan.seq,
    request: key,
    targetId,
    order,
  }
  // What the receipt says the user said must survive a crash too.
  await orRefuse('storage-failed', () => session.flush())
  await receipts.save(receipt)

  await claim(services, attempt, review, receipt).catch(async (error: unknown) => {
    await receipts.discard(receipt)
    throw error
  })
  services.live.automatic[order.run?.automatic ? 'add' : 'delete'](runKey(slotOf(receipt).run))
  return handOff(services, attempt, receipt, review !== undefined)
}

async function claim(
  services: Services,
  subject: Subject,
  review: Review | undefined,
  receipt: Unfinished,
): Promise<void> {
  if (isOutdated(subject, receipt)) throw new Refusal('preview-changed')
  if (!review && subject.session.running()) throw new Refusal('turn-running')
  if (review && !(await review.claim())) throw await lostRace(services, subject)
}

export async function retryFresh(services: Services, subject: Subject, receipt: Unfinished): Promise<Execution> {
  const { dsh, receipts } = services
  const found = await inspectTarget(dsh, receipt)
  if (found.state === 'delivered' || found.state === 'unknown') {
    return settle(services, subject.session, receipt, { code: 'interrupted' })
  }
  if (isOutdated(subject, receipt)) return settle(services, subject.session, receipt, { code: 'new-instructions' })

  await checkOrder(dsh, subject, receipt.order).catch((error: unknown) => {
    throw error instanceof Refusal ? new Refusal(error.failure.code, { ...error.failure, retryable: true }) : error
  })
  const targetId = found.state === 'unusable' ? await freeTargetId(dsh, subject.plan, receipt.order) : receipt.targetId
  const { failure: _last, ...approved } = receipt
  const again: Unfinished = { ...approved, state: 'starting', targetId }
  await receipts.save(again)
  return handOff(services, subject, again)
}

export function setupOf(
  services: Services,
  composition: Composition,
  { model, note, language }: Pick<Setup, 'model' | 'note' | 'language'>,
): Setup {
  const { message, attached, location, preset, permission, division } = composition
  const pausedGoal =
    services.preferences.settings().pausedGoal && !services.dsh.unavailable().some(gap => gap.feature === 'goal')
  return {
    opening: openingOf(message),
    division,
    images: attached,
    note,
    language,
    location,
    preset,
    model,
    permission,
    pausedGoal,
  }
}

async function orderOf(services: Services, attempt: FreshAttempt): Promise<Order> {
  const { session, plan, request } = attempt
  const model = request.model ?? (await session.model())
  const composition = compose(services, attempt, request, request.shown?.at ?? Date.now())
  if (request.shown && request.shown.digest !== composition.digest) throw new Refusal('preview-changed')
  checkPhases(services, composition.division)
  const setup = setupOf(services, composition, { ...request, model })
  const { opening: _opening, division, ...choices } = setup
  return {
    ...choices,
    title: plan.title,
    deliveryId: plan.deliveryId,
    text: composition.message.text,
    planAt: composition.message.planAt,
    phase: composition.phase,
    run: { setup, automatic: division !== undefined && request.automatic === true },
    revised: plan.revised,
    queued: composition.words.planning.filter(said => said.kind === 'queued').map(({ id, text }) => ({ id, text })),
    words: wordsDigest(composition.words),
  }
}

export async function checkOrder(dsh: Dsh, { session }: Subject, order: Order): Promise<void> {
  const [{ takesImages }] = await Promise.all([
    session.model().then(current => checkModel(dsh, order.model, current)),
    checkComposition(dsh, order.text.slice(...order.planAt), order),
  ])
  if (order.images.length > 0 && !takesImages) throw new Refusal('images-unsupported')
  await orRefuse('image-unreadable', () =>
    Promise.all(
      order.images.map(async image => {
        await dsh.readImage(image)
      }),
    ),
  )
}
