/** Runs the plan in the session that wrote it. Success is reported only once the start is on disk. */
import { type ExecuteRequest, type Execution, type ModelChoice, sameChoice, writeCard } from '../contract.ts'
import { failureOf, orRefuse, Refusal } from '../contract/refusal.ts'
import type { Outgoing, PlanEntry, Review, Session } from '../dsh/port.ts'
import { type Addition, afterApproval, lateApproval, noteText } from '../plan/first-message.ts'
import { begunHere } from '../plan/proof.ts'
import { holdsDelivery, turnEndedAfter } from '../plan/plans.ts'
import { checkModel, nameOfModel } from './checks.ts'
import type { Services } from './services.ts'
import { lostRace } from './standing.ts'
import type { Subject } from './subject.ts'
import { withdrawDelivery } from './target.ts'
import { START_TIMEOUT_MS, until } from './until.ts'

export interface Attempt extends Subject {
  request: ExecuteRequest
  /** The digest by which a repeat of this request is known. */
  key: string
}

export async function runInPlace(services: Services, attempt: Attempt, review: Review | undefined): Promise<Execution> {
  const { session, request } = attempt
  const previous = await session.model()
  const model = request.model ?? previous
  await checkExecutor(services, attempt, previous)

  /** Switches to the chosen model, and back again unless `start` gives the approval. */
  async function onModel(start: () => Promise<boolean>): Promise<boolean> {
    if (sameChoice(model, previous)) return start()
    await orRefuse('model-unavailable', () => session.selectModel(model))
    let approved = false
    try {
      approved = await start()
      return approved
    } finally {
      if (!approved) await session.selectModel(previous)
    }
  }

  // Held, so that a native Approve that wins cannot start on a model that we have yet to take back.
  const won = await (review
    ? review.hold(() => onModel(() => approve(attempt, review)))
    : onModel(() => approveLate(attempt)))
  if (!won) throw await lostRace(services, attempt)
  await confirm(services, attempt, model)
  return { route: request.route, sessionId: session.id, warnings: [] }
}

/** Refuses a model that cannot continue this session. `from` is the plan whose history a summary is about to replace. */
export async function checkExecutor(
  { dsh }: Services,
  { session, request }: Attempt,
  current: ModelChoice,
  from?: PlanEntry,
): Promise<void> {
  if (!request.model || sameChoice(request.model, current)) return
  const { takesImages } = await checkModel(dsh, request.model, current)
  if (!takesImages && session.hasImages(from)) throw new Refusal('history-has-images')
}

/** An approval that a crash cut off may have left the revision and the note in the context. */
export function additionFor(
  { session, plan }: Subject,
  { note, language }: Pick<ExecuteRequest, 'note' | 'language'>,
): Addition {
  const framed = noteText(note, language)
  return {
    plan: plan.revised || !session.holds(plan.plan, plan) ? plan.plan : undefined,
    revised: plan.revised,
    note: framed !== undefined && cutOff({ session, plan }, framed) ? '' : note,
    language,
  }
}

const additionId = ({ plan }: Subject): string => `${plan.deliveryId}-addition`

/** Whether this plan's last approval got as far as putting `text` before the model. */
function cutOff(subject: Subject, text: string): boolean {
  const last = subject.session
    .entries()
    .findLast(entry => entry.type === 'message' && entry.message.deliveryId === additionId(subject))
  return last?.type === 'message' && last.message.text.includes(text) && subject.session.holds(text)
}

async function approve(attempt: Attempt, review: Review): Promise<boolean> {
  const { session, plan, request } = attempt
  const text = afterApproval(additionFor(attempt, request))
  if (!(await review.approve())) return false
  if (text === '') return true
  // The approval cannot carry text, and any earlier the text could reach the planner instead.
  const withdraw = session.inject({ deliveryId: additionId(attempt), text })
  void until(session, () => begunHere(session.entries(), plan) || turnEndedAfter(session.entries(), plan.seq)).then(
    withdraw,
  )
  return true
}

async function approveLate(attempt: Attempt): Promise<true> {
  const { session, plan, request } = attempt
  await sendInMode(
    session,
    { deliveryId: plan.deliveryId, text: lateApproval(additionFor(attempt, request)), images: [] },
    false,
  )
  return true
}

/** Sends to an idle session, in plan mode or out of it. If the message does not arrive, the mode is as it was. */
export async function sendInMode(session: Session, message: Outgoing, planning: boolean): Promise<void> {
  if (session.running()) throw new Refusal('turn-running')
  const switches = session.inPlanMode() !== planning
  const arrived = (): boolean => holdsDelivery(session.entries(), message.deliveryId)
  try {
    if (switches) session.setPlanMode(planning)
    await orRefuse('delivery-failed', () => session.send(message))
    if ((await until(session, () => arrived() || !session.running(), START_TIMEOUT_MS)) && !arrived())
      throw new Refusal('delivery-failed')
  } catch (error) {
    withdrawDelivery(session, message.deliveryId)
    if (switches) session.setPlanMode(!planning)
    throw error
  }
}

function decided({ session, plan }: Subject): boolean {
  return begunHere(session.entries(), plan) || !session.running()
}

/** The card follows the start however late that comes, and never precedes it. Only the answer has a deadline. */
async function confirm({ dsh }: Services, attempt: Attempt, model: ModelChoice): Promise<void> {
  const {
    session,
    plan,
    request: { route, note, language },
    key,
  } = attempt
  const carded = Promise.all([nameOfModel(dsh, model), until(session, () => decided(attempt))]).then(
    async ([modelName]) => {
      if (!begunHere(session.entries(), plan)) throw new Refusal('delivery-failed')
      const { review, title } = plan
      const revision = plan.revised ? plan.plan : undefined
      session.addCard(
        writeCard({
          kind: 'started',
          review,
          title,
          sessionId: session.id,
          note,
          language,
          route,
          model,
          modelName,
          request: key,
          revision,
        }),
      )
      await session.yieldToRequest()
      await orRefuse('start-unconfirmed', () => session.flush())
    },
  )
  carded.catch((error: unknown) =>
    dsh.warn(`the plan of session ${session.id} did not start in place: ${failureOf(error).code}`),
  )
  if (!(await until(session, () => decided(attempt), START_TIMEOUT_MS))) throw new Refusal('start-unconfirmed')
  await carded
}
