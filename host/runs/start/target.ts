/**
 * A target is the session that a hand-off aims at, which becomes the executor once the message has arrived. This file
 * names the target, and looks in it to learn how far the hand-off got.
 */
import { failureOf, Refusal } from '../../contract/refusal.ts'
import type { Dsh, Entry, Session } from '../../dsh/port.ts'
import { withdrawDelivery } from '../../session/delivery.ts'
import { digestOf } from '../../hash.ts'
import { cardsIn, holdsDelivery } from '../../plan/plans.ts'
import type { Attempt, Run } from '../model/run.ts'

/** This limit is reached only if no session opens at all. */
const MOST_IDS = 100

type Identity = Pick<Run, 'ref' | 'review' | 'deliveryId'>
type Place = Pick<Attempt, 'position' | 'number'>

export type Finding =
  /** The message is in the target's log on disk. */
  | { state: 'delivered'; target: Session }
  /** The message may be there. */
  | { state: 'unknown'; detail?: string }
  /** The message is not there, and can no longer arrive. */
  | { state: 'blank'; target: Session }
  | { state: 'missing' }
  /** The message is not there, and the user has taken the session over or archived it, or it no longer opens. */
  | { state: 'unusable' }

/**
 * Gives the numbers that set an attempt's ids apart, which are none for a plan's very first attempt. Logs hold ids that
 * were made this way, so the rule cannot change.
 */
function placeOf({ ref }: Identity, { position, number }: Place): number[] {
  return ref.number + position + number === 0 ? [] : [ref.number, position, number]
}

export function deliveryIdOf(run: Identity, place: Place): string {
  return [run.deliveryId, ...placeOf(run, place)].join('-')
}

/**
 * A target's id is derived, so that the session is found even when its run's record is lost. If one session
 * is unusable, the next `index` serves.
 */
export function targetIdOf(run: Identity, place: Place, index: number): string {
  const { sessionId, callId, planHash } = run.review
  const digest = digestOf([{ sessionId, callId, planHash }, run.ref.planSeq, index, ...placeOf(run, place)])
  return `session-${digest.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5')}`
}

/** Returns the session that has this attempt's first message, if any has. */
export async function deliveredTarget(dsh: Dsh, run: Identity, place: Place): Promise<string | undefined> {
  for (let index = 0; ; index++) {
    const target = await dsh.open(targetIdOf(run, place, index))
    if (!target || holdsDelivery(target.entries(), deliveryIdOf(run, place))) return target?.id
  }
}

/**
 * Picks the session for a message that is known not to have arrived: the `last` one tried, or else the first id that is
 * free or blank.
 */
export async function freeTarget(
  dsh: Dsh,
  run: Run,
  place: Place,
  last?: string,
): Promise<{ sessionId: string; exists: boolean }> {
  for (let index = last === undefined ? 0 : -1; index < MOST_IDS; index++) {
    const sessionId = index < 0 ? last! : targetIdOf(run, place, index)
    const { state } = await inspectTarget(dsh, run, { ...place, sessionId }, true)
    if (state === 'missing' || state === 'blank') return { sessionId, exists: state === 'blank' }
  }
  throw new Refusal('create-failed')
}

/** A turn that a crash cut off before it had logged the message leaves the session as good as new. */
function isUse(entry: Entry): boolean {
  return entry.type !== 'turn-end' && entry.type !== 'step' && cardsIn([entry])[0]?.kind !== 'undelivered'
}

/**
 * Looks for an attempt's message, and withdraws it if it is merely queued. `neverSent` means that the caller knows that
 * it sent nothing.
 */
export async function inspectTarget(
  dsh: Dsh,
  run: Run,
  attempt: Place & Pick<Attempt, 'sessionId'>,
  neverSent: boolean,
): Promise<Finding> {
  const deliveryId = deliveryIdOf(run, attempt)
  try {
    const target = await dsh.open(attempt.sessionId)
    if (!target) return { state: 'missing' }
    withdrawDelivery(target, deliveryId)
    const delivered = holdsDelivery(target.entries(), deliveryId)
    const used = target.entries().some(isUse)
    // A running turn may have taken the message from the queue and not logged it yet.
    if (!neverSent && !used && target.running()) return { state: 'unknown' }
    if (!neverSent) await target.flush()
    if (delivered) return { state: 'delivered', target }
    const takenOver = used || target.running() || target.queued().length > 0 || target.preset() !== run.setup.preset
    return takenOver || target.archived() ? { state: 'unusable' } : { state: 'blank', target }
  } catch (error) {
    const { detail } = failureOf(error)
    dsh.warn(`could not look in session ${attempt.sessionId}: ${detail}`)
    return neverSent ? { state: 'unusable' } : { state: 'unknown', detail }
  }
}
