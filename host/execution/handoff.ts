/** Carries a claimed plan into a fresh session. Every way out leaves it either started or retryable. */
import { type ErrorCode, type Execution, type Failure, writeCard } from '../contract.ts'
import type { Dsh, Session } from '../dsh/port.ts'
import { goalObjective } from '../plan/first-message.ts'
import { cardsIn, entriesAfter, holdsDelivery, turnEndedAfter } from '../plan/plans.ts'
import { failureOf, orRefuse, Refusal } from '../contract/refusal.ts'
import { sessionTitle, slotOf, type Unfinished } from '../storage/receipts.ts'
import { nameOfModel } from './checks.ts'
import type { Services } from './services.ts'
import { isOutdated } from './standing.ts'
import type { Subject } from './subject.ts'
import { inspectTarget } from './target.ts'
import { START_TIMEOUT_MS, until } from './until.ts'

export const STOP_TIMEOUT_MS = 10_000

/** `firstTry` spares a look for a target that cannot exist yet. */
export async function handOff(
  services: Services,
  subject: Subject,
  approved: Unfinished,
  firstTry: boolean = false,
): Promise<Execution> {
  const { dsh, receipts } = services
  const { order } = approved
  let receipt = approved
  let neverSent = true
  let failure: Failure = { code: 'delivery-failed' }
  try {
    if (!receipt.place) await stopPlanning(subject)
    const target = await orRefuse('create-failed', () => targetOf(dsh, approved, firstTry))
    if (target.id !== receipt.targetId) {
      receipt = { ...receipt, targetId: target.id }
      await receipts.save(receipt)
    }
    await orRefuse('model-unavailable', () => target.selectModel(order.model))
    if (isOutdated(subject, receipt)) throw new Refusal('new-instructions')

    // From here to the send nothing waits: DSH offers a blank session to whoever asks for a new one.
    if (order.permission) target.setPermission(order.permission)
    neverSent = false
    await target.send({ deliveryId: order.deliveryId, text: order.text, images: order.images })
    // Named before the message is logged, so that DSH spends no request on a title. `finish` reports a failure.
    await target
      .rename(sessionTitle(order))
      .catch((error: unknown) => dsh.warn(`could not title ${target.id}: ${String(error)}`))
    await until(target, () => holdsDelivery(target.entries(), order.deliveryId) || !target.running(), START_TIMEOUT_MS)
    await target.yieldToRequest()
  } catch (error) {
    failure = failureOf(error, neverSent ? 'create-failed' : 'delivery-failed')
  }
  return settle(services, subject.session, receipt, failure, neverSent)
}

async function targetOf(
  dsh: Dsh,
  { targetId, order: { location, preset } }: Unfinished,
  firstTry: boolean,
): Promise<Session> {
  const left = firstTry ? undefined : await dsh.open(targetId)
  // 0.2.x would not create one that has begun a turn again, but make a twin beside it.
  return left && turnEndedAfter(left.entries(), -1) ? left : dsh.create({ sessionId: targetId, location, preset })
}

/** Stops only the turn that raised the review. Later work in the source is not ours to cancel. */
async function stopPlanning({ session, plan }: Subject): Promise<void> {
  const stopped = (): boolean => !session.running() || turnEndedAfter(session.entries(), plan.seq)
  if (stopped()) return
  await orRefuse('stop-failed', () => session.stop())
  if (!(await until(session, stopped, STOP_TIMEOUT_MS))) throw new Refusal('stop-failed')
}

/** Goes by what the target holds, not by what the steps reported. `failure` is the reason if it holds nothing. */
export async function settle(
  services: Services,
  source: Session,
  receipt: Unfinished,
  failure: Failure,
  neverSent?: boolean,
): Promise<Execution> {
  const { dsh, receipts } = services
  const found = await inspectTarget(dsh, receipt, neverSent)
  if (found.state === 'delivered') return finish(services, source, found.target, receipt)

  const uncertain = found.state === 'unknown'
  const reason: Failure = uncertain
    ? { code: 'delivery-uncertain', detail: found.detail, sessionId: receipt.targetId, retryable: true }
    : { ...failure, retryable: failure.code !== 'new-instructions' }
  // The reason matters more to the user than a second failure while recording it, so that one goes to the log.
  const steps = new SideSteps(dsh)
  if (found.state === 'blank') await steps.try('internal', () => resetPermission(dsh, found.target))
  await steps.try('storage-failed', () =>
    receipts.save({
      ...receipt,
      state: uncertain ? 'uncertain' : 'stalled',
      failure: { code: reason.code, detail: reason.detail },
    }),
  )
  await steps.try('link-failed', async () => {
    // A later hand-off is retried from the Plan tab.
    if (receipt.place || cardsIn(entriesAfter(source.entries(), receipt.planSeq)).at(-1)?.kind === 'stalled') return
    source.addCard(writeCard({ kind: 'stalled', review: receipt.review, title: receipt.order.title, failure: reason }))
    await source.flush()
  })
  throw new Refusal(reason.code, reason)
}

async function resetPermission(dsh: Dsh, target: Session): Promise<void> {
  const permission = dsh.defaultPermission()
  if (permission) target.setPermission(permission)
  await target.flush()
}

/** Safe to repeat after a crash. Until the cards are on disk the receipt stays unfinished, and so is never evicted. */
async function finish(services: Services, source: Session, target: Session, receipt: Unfinished): Promise<Execution> {
  const { dsh, receipts, live } = services
  const { review, order, request } = receipt
  const { title, note, language, deliveryId, planAt, model, phase } = order
  const { run, position, attempt } = slotOf(receipt)
  const start = { review, title, sessionId: target.id, note, language }
  const plan = order.text.slice(...planAt)
  const steps = new SideSteps(dsh)

  if (!cardsIn(target.entries()).some(card => card.kind === 'received')) {
    await steps.try('title-failed', () => target.rename(sessionTitle(order)))
    if (order.pausedGoal)
      await steps.try('goal-failed', () => target.storePausedGoal(goalObjective(title, plan, note, language, phase)))
    await steps.try('link-failed', () =>
      target.addCard(writeCard({ kind: 'received', ...start, deliveryId, planAt, run, phase })),
    )
  }
  await steps.try('link-failed', async () => {
    const modelName = await nameOfModel(dsh, model)
    // The next phase needs the record. A run without phases can do without, as those of format 1 do.
    await enrol(services, receipt, modelName).catch((error: unknown) => {
      if (phase || receipt.place) throw new Refusal('run-failed', { detail: failureOf(error).detail })
      dsh.warn(`could not store the run in session ${target.id}: ${String(error)}`)
    })
    for (const { id, text } of source.queued()) {
      if (order.queued.some(carried => carried.id === id && carried.text === text)) source.withdraw(id)
    }
    if (
      position + attempt === 0 &&
      !cardsIn(source.entries()).some(card => card.kind === 'started' && card.sessionId === target.id)
    ) {
      const particular = { revision: order.revised ? plan : undefined, phases: phase?.count, run: receipt.place && run }
      source.addCard(writeCard({ kind: 'started', ...start, route: 'fresh', model, modelName, request, ...particular }))
    }
    await Promise.all([source.flush(), target.flush()])
    await receipts.finish(receipt)
  })
  live.changed(source.id)
  live.changed(target.id)
  return { route: 'fresh', sessionId: target.id, warnings: steps.failures }
}

/** Adds the executor to its run, which a plan's first hand-off brings along. */
async function enrol({ runs }: Services, receipt: Unfinished, modelName: string): Promise<void> {
  const {
    targetId: sessionId,
    order: { model, note, run: first },
  } = receipt
  const { run, position, attempt } = slotOf(receipt)
  const record = runs.get(run) ?? { ...first, executors: [] }
  if (record.executors.some(executor => executor.sessionId === sessionId)) return
  const executors = [...record.executors, { position, attempt, sessionId, model, modelName, note, summaries: [] }]
  await runs.save(run, { ...record, executors, finishedAt: undefined })
}

/** Steps whose failure must be reported but must not stop the ones after them. */
class SideSteps {
  readonly failures: Failure[] = []
  readonly #dsh: Dsh

  constructor(dsh: Dsh) {
    this.#dsh = dsh
  }

  async try(code: ErrorCode, step: () => unknown): Promise<void> {
    try {
      await step()
    } catch (error) {
      const failure = failureOf(error, code)
      this.#dsh.warn(`${failure.code}: ${failure.detail}`)
      this.failures.push(failure)
    }
  }
}
