/** Gets a message into a session, and waits for what becomes of it. */
import { type ModelChoice, sameChoice } from '../contract.ts'
import { orRefuse, Refusal } from '../contract/refusal.ts'
import type { Outgoing, Session } from '../dsh/port.ts'
import { holdsDelivery } from '../plan/plans.ts'
import { requireUnarchived } from './requirements.ts'

/** This is how long a message may take from being sent to being logged. */
export const START_TIMEOUT_MS = 15_000

/** Resolves true once `reached` holds, or false after `timeoutMs`. */
export async function until(session: Session, reached: () => boolean, timeoutMs?: number): Promise<boolean> {
  if (reached()) return true
  const { promise, resolve } = Promise.withResolvers<boolean>()
  const timer = timeoutMs === undefined ? undefined : setTimeout(resolve, timeoutMs, false)
  const unwatch = session.watch(() => {
    if (reached()) resolve(true)
  })
  try {
    return await promise
  } finally {
    clearTimeout(timer)
    unwatch()
  }
}

/** Lets the request that DSH is about to make go first. A write of ours just then would hold it up. */
export function untilRequested(session: Session): Promise<boolean> {
  const step = session.entries().findLast(({ type }) => type === 'step')
  return until(session, () => !step || !session.running() || session.requestedAfter(step.seq), START_TIMEOUT_MS)
}

/** Switches to `model`, and back again unless `begin` says that the work has begun. */
export async function onModel(
  session: Session,
  model: ModelChoice,
  previous: ModelChoice,
  begin: () => Promise<boolean>,
): Promise<boolean> {
  if (sameChoice(model, previous)) return begin()
  await orRefuse('model-unavailable', () => session.selectModel(model))
  let begun = false
  try {
    begun = await begin()
    return begun
  } finally {
    if (!begun) await session.selectModel(previous)
  }
}

/** A starting message left in a queue would run by itself at the user's next prompt. */
export function withdrawDelivery(session: Session, deliveryId: string): void {
  for (const message of session.queued()) {
    if (message.deliveryId === deliveryId) session.withdraw(message.id)
  }
}

/** Sends to an idle session, in plan mode or out of it. If the message does not arrive, the mode is as it was. */
export async function sendInMode(session: Session, message: Outgoing, planning: boolean): Promise<void> {
  requireUnarchived(session)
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
