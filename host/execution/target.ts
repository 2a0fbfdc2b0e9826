/** Names a hand-off's target, and looks in it to learn how far the hand-off got. */
import type { Dsh, Session } from '../dsh/port.ts'
import { digestOf } from '../plan/hash.ts'
import { holdsDelivery, type Plan } from '../plan/plans.ts'
import { failureOf, Refusal } from '../contract/refusal.ts'
import type { Unfinished } from '../storage/receipts.ts'

/** Reached only if no session opens at all. */
const MOST_ATTEMPTS = 100

export type Finding =
  /** The message is in the target's log on disk. */
  | { state: 'delivered'; target: Session }
  /** It may be. */
  | { state: 'unknown'; detail?: string }
  /** It is not, and no longer can be. */
  | { state: 'blank'; target: Session }
  | { state: 'missing' }
  /** Likewise, but the user has taken the session over, or it no longer opens. */
  | { state: 'unusable' }

/** Derived from the plan, so that the target can be found even when the receipt is lost. A later attempt takes the next id. */
export function targetIdOf({ review, seq, place }: Plan, attempt: number): string {
  return `session-${digestOf([review, seq, attempt, ...(place ? [place.number, place.position, place.attempt] : [])]).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5')}`
}

/** The session that has this plan's first message, if any has. */
export async function deliveredTarget(dsh: Dsh, plan: Plan): Promise<string | undefined> {
  for (let attempt = 0; ; attempt++) {
    const target = await dsh.open(targetIdOf(plan, attempt))
    if (!target || holdsDelivery(target.entries(), plan.deliveryId)) return target?.id
  }
}

/** The first of the plan's ids that no session has, or a blank one. */
export async function freeTargetId(dsh: Dsh, plan: Plan, order: Unfinished['order']): Promise<string> {
  for (let attempt = 0; ; attempt++) {
    const targetId = targetIdOf(plan, attempt)
    const { state } = await inspectTarget(dsh, { targetId, order, state: 'stalled' })
    if (state === 'missing' || state === 'blank') return targetId
    if (attempt === MOST_ATTEMPTS) throw new Refusal('create-failed', { detail: targetId })
  }
}

/** A starting message left in a queue would run by itself at the user's next prompt. */
export function withdrawDelivery(session: Session, deliveryId: string): void {
  for (const message of session.queued()) {
    if (message.deliveryId === deliveryId) session.withdraw(message.id)
  }
}

/** Withdraws the message if it is merely queued there. `neverSent` is what the caller knows for sure. */
export async function inspectTarget(
  dsh: Dsh,
  { targetId, order, state }: Pick<Unfinished, 'targetId' | 'order' | 'state'>,
  neverSent: boolean = state === 'stalled',
): Promise<Finding> {
  try {
    const target = await dsh.open(targetId)
    if (!target) return { state: 'missing' }
    withdrawDelivery(target, order.deliveryId)
    const entries = target.entries()
    const delivered = holdsDelivery(entries, order.deliveryId)
    // A turn that a crash cut off before it had logged the message leaves the session as good as new.
    const used = entries.some(entry => entry.type !== 'turn-end' && entry.type !== 'step')
    // A turn that has taken a message from the queue but not logged it yet.
    if (!neverSent && !used && target.running()) return { state: 'unknown' }
    if (!neverSent) await target.flush()
    if (delivered) return { state: 'delivered', target }
    const takenOver = used || target.running() || target.queued().length > 0 || target.preset() !== order.preset
    return takenOver ? { state: 'unusable' } : { state: 'blank', target }
  } catch (error) {
    const { detail } = failureOf(error)
    dsh.warn(`could not look in session ${targetId}: ${detail}`)
    return neverSent ? { state: 'unusable' } : { state: 'unknown', detail }
  }
}
