/** What a session's log proves about whether its plans ran. */
import type { Entry } from '../dsh/port.ts'
import { entriesAfter, holdsDelivery, type Plan, planOf, revisionRunIn, startedIn, turnEndedAfter } from './plans.ts'

export interface Proof {
  /** Where the plan runs. */
  sessionId: string
  /** The digest of the request that started it, and its note. Absent after the native Approve. */
  request?: string
  note?: string
}

/**
 * Whether the model has been asked to carry the plan out here. An approval that a crash or a stop cut off has run
 * nothing.
 */
export function begunHere(entries: readonly Entry[], plan: Plan): boolean {
  const later = entriesAfter(entries, plan.seq)
  const approval = later.find(entry => entry.type === 'verdict' && entry.approved)
  return (
    holdsDelivery(later, plan.deliveryId) ||
    (approval !== undefined && entriesAfter(later, approval.seq).some(entry => entry.type === 'step'))
  )
}

/** `executing` means that a turn is running outside plan mode, as it is from the moment of an approval. */
export function proofOf(entries: readonly Entry[], plan: Plan, executing: boolean): Proof | undefined {
  const later = entriesAfter(entries, plan.seq)
  const started = startedIn(later)
  if (started?.route === 'fresh') return started
  const justApproved = executing && later.some(entry => entry.type === 'verdict') && !turnEndedAfter(later, plan.seq)
  if (!justApproved && !begunHere(entries, plan)) return undefined
  return { sessionId: plan.review.sessionId, request: started?.request, note: started?.note }
}

const comparable = (text: string): string => text.replace(/\s+/g, ' ').trim()

/** Where an earlier plan of this session ran with this plan's text. */
export function sameTextRan(entries: readonly Entry[], plan: Plan): Proof | undefined {
  const text = comparable(plan.plan)
  let end = entries.findLastIndex(entry => entry.seq <= plan.seq)
  for (let index = end - 1; index >= 0; index--) {
    const entry = entries[index]!
    if (entry.type !== 'plan') continue
    const own = entries.slice(index, end)
    end = index
    const same = [entry.plan, revisionRunIn(own)].some(other => other !== undefined && comparable(other) === text)
    const proof = same ? proofOf(own, planOf(plan.review.sessionId, entry), false) : undefined
    if (proof) return proof
  }
  return undefined
}

/** The provider's reason, if the only turn since `seq` that reached the model ended in an error. */
export function firstTurnError(entries: readonly Entry[], seq: number): string | undefined {
  const later = entriesAfter(entries, seq)
  const [end, ...others] = entriesAfter(later, later.find(entry => entry.type === 'step')?.seq ?? Infinity).filter(
    entry => entry.type === 'turn-end',
  )
  return end?.reason === 'error' && others.length === 0 ? (end.error ?? '') : undefined
}
