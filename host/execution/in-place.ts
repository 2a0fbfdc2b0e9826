/** Runs the plan in the session that wrote it. */
import { type ExecuteRequest, type Execution, type ModelChoice, writeCard } from '../contract.ts'
import type { Review, Session } from '../dsh/port.ts'
import { lateApproval, noteText } from '../plan/first-message.ts'
import { entriesAfter, holdsDelivery } from '../plan/review.ts'
import { orRefuse, Refusal } from '../contract/refusal.ts'
import { checkModel, sameChoice } from './checks.ts'
import type { Services } from './services.ts'
import { lostRace, type Subject } from './standing.ts'
import { until } from './until.ts'

export interface Attempt extends Subject {
  request: ExecuteRequest
  /** The digest by which a repeat of this request is known. */
  key: string
}

export async function runInPlace(services: Services, attempt: Attempt, review: Review | undefined): Promise<Execution> {
  const { session, request } = attempt
  if (review) {
    // Held, so that a native Approve that wins cannot start on a model that we have yet to take back.
    const won = await review.hold(() => onModel(services, attempt, model => approve(attempt, review, model)))
    if (!won) throw await lostRace(services.receipts, attempt)
  } else {
    await onModel(services, attempt, model => approveLate(attempt, model))
  }
  return { route: request.route, sessionId: session.id, warnings: [] }
}

/** Switches to the chosen model, and back again unless `start` starts the plan. */
async function onModel(
  { dsh }: Services,
  { session, request }: Attempt,
  start: (model: ModelChoice) => Promise<boolean>,
): Promise<boolean> {
  const previous = await session.model()
  const model = request.model ?? previous
  if (sameChoice(model, previous)) return start(model)

  const { takesImages } = await checkModel(dsh, model, previous)
  if (!takesImages && session.hasImages()) throw new Refusal('history-has-images')
  await orRefuse('model-unavailable', () => session.selectModel(model))
  let started = false
  try {
    started = await start(model)
    return started
  } finally {
    if (!started) await session.selectModel(previous)
  }
}

async function approve(attempt: Attempt, review: Review, model: ModelChoice): Promise<boolean> {
  if (!await review.approve()) return false
  // The approval cannot carry text, and any earlier the note could reach the planner instead.
  const note = noteText(attempt.request.note, attempt.request.language)
  if (note !== undefined) attempt.session.inject(note)
  addStartedCard(attempt, model)
  return true
}

async function approveLate(attempt: Attempt, model: ModelChoice): Promise<true> {
  const { session, plan, request } = attempt
  if (session.running()) throw new Refusal('turn-running')
  const wasPlanning = session.inPlanMode()
  const text = lateApproval(session.holdsPlan(plan) ? undefined : plan.plan, request.note, request.language)
  const logged = (): boolean => holdsDelivery(entriesAfter(session.entries(), plan.seq), plan.deliveryId)
  try {
    if (wasPlanning) session.setPlanMode(false)
    await orRefuse('delivery-failed', () => session.send({ deliveryId: plan.deliveryId, text, images: [] }))
    addStartedCard(attempt, model)
    await until(session, () => logged() || !session.running())
    if (!logged()) throw new Refusal('delivery-failed')
  } catch (error) {
    withdrawDelivery(session, plan.deliveryId)
    if (wasPlanning) session.setPlanMode(true)
    throw error
  }
  return true
}

/** A starting message left in a queue would run by itself at the user's next prompt. */
export function withdrawDelivery(session: Session, deliveryId: string): void {
  for (const message of session.queued()) {
    if (message.deliveryId === deliveryId) session.withdraw(message.id)
  }
}

function addStartedCard({ session, plan, request, key }: Attempt, model: ModelChoice): void {
  const { route, note, language } = request
  session.addCard(writeCard({
    kind: 'started', review: plan.review, title: plan.title, sessionId: session.id, note, language, route, model, request: key,
  }))
}
