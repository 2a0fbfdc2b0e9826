/** Looks in a hand-off's target to learn how far the hand-off got. */
import type { Dsh, Session } from '../dsh/port.ts'
import { holdsDelivery } from '../plan/review.ts'
import { failureOf } from '../contract/refusal.ts'
import { withdrawDelivery } from './in-place.ts'
import type { Unfinished } from '../storage/receipts.ts'

export type Finding =
  /** The message is in the target's log on disk. */
  | { state: 'delivered', target: Session }
  /** It may be. */
  | { state: 'unknown', detail?: string }
  /** It is not, and no longer can be. */
  | { state: 'blank', target: Session }
  | { state: 'missing' }
  /** Likewise, but the user has taken the session over, or it no longer opens. */
  | { state: 'unusable' }

/** Withdraws the message if it is merely queued there. `neverSent` is what the caller knows for sure. */
export async function inspectTarget(
  dsh: Dsh,
  { targetId, order, state }: Unfinished,
  neverSent: boolean = state === 'stalled',
): Promise<Finding> {
  try {
    const target = await dsh.open(targetId)
    if (!target) return { state: 'missing' }
    withdrawDelivery(target, order.deliveryId)
    const entries = target.entries()
    const delivered = holdsDelivery(entries, order.deliveryId)
    const used = entries.some(entry => entry.type !== 'turn-end')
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
