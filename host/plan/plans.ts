/** Finds a plan in a log, and what became of it. */
import { type Card, readCard, type ReviewRef } from '../contract.ts'
import type { Entry, PlanEntry } from '../dsh/port.ts'
import { digestOf, sha256 } from '../hash.ts'
import { titleOf } from './title.ts'

export interface Plan extends PlanEntry {
  review: ReviewRef
  title: string
  /** Marks the one message that starts this plan, wherever it is sent. */
  deliveryId: string
  /** `plan` and `title` are the user's revision. `review` still names the planner's text. */
  revised: boolean
}

export function latestPlan(sessionId: string, entries: readonly Entry[]): Plan | undefined {
  const entry = entries.findLast(candidate => candidate.type === 'plan')
  return entry && planOf(sessionId, entry)
}

export function planEntryAt(entries: readonly Entry[], seq: number): PlanEntry | undefined {
  return entries.filter(entry => entry.type === 'plan').find(entry => entry.seq === seq)
}

export function planOf(sessionId: string, entry: PlanEntry): Plan {
  const planHash = sha256(entry.plan)
  return {
    ...entry,
    review: { sessionId, callId: entry.callId, planHash },
    title: titleOf(entry.plan),
    // No session id in it, so that a fork still recognizes the message it inherited.
    deliveryId: `great-plan-${digestOf([entry.seq, entry.callId, planHash]).slice(0, 32)}`,
    revised: false,
  }
}

export function withRevision(plan: Plan, text: string): Plan {
  return { ...plan, plan: text, title: titleOf(text), revised: true }
}

export function sameReview(a: ReviewRef, b: ReviewRef): boolean {
  return a.sessionId === b.sessionId && a.callId === b.callId && a.planHash === b.planHash
}

export function entriesAfter(entries: readonly Entry[], seq: number): readonly Entry[] {
  return entries.slice(entries.findLastIndex(entry => entry.seq <= seq) + 1)
}

/**
 * Where the planning that produced this plan began: on entering plan mode, or after the last plan that was handed off.
 */
export function stretchStart(entries: readonly Entry[], plan: PlanEntry): number {
  let handedOff = false
  for (const entry of entries.slice(0, entries.findLastIndex(other => other.seq < plan.seq) + 1).toReversed()) {
    if (entry.type === 'plan-mode') return entry.active ? entry.seq : plan.seq
    if (entry.type === 'plan' && handedOff) return entry.seq
    handedOff ||= startedIn([entry])?.route === 'fresh'
  }
  return plan.seq
}

/** Oldest first. */
export function earlierDrafts(entries: readonly Entry[], plan: PlanEntry): PlanEntry[] {
  return entriesAfter(entries, stretchStart(entries, plan))
    .filter(entry => entry.type === 'plan')
    .filter(draft => draft.seq < plan.seq && draft.origin.kind !== 'file' && plan.origin.kind !== 'file')
}

/** The skills loaded before the plan was written, each once. */
export function skillsBefore(entries: readonly Entry[], plan: PlanEntry): string[] {
  return [...new Set(entries.flatMap(entry => (entry.type === 'skill' && entry.seq < plan.seq ? entry.name : [])))]
}

export type Started = Extract<Card, { kind: 'started' }>

/** A plan's first start. A later run's card may follow a later plan. */
export function startedIn(entries: readonly Entry[]): Started | undefined {
  return cardsIn(entries)
    .filter(card => card.kind === 'started')
    .findLast(card => !card.run)
}

/** The user's text, if the plan started with that or was given it afterwards. */
export function revisionRunIn(entries: readonly Entry[]): string | undefined {
  return (cardsIn(entries).findLast(card => card.kind === 'amended') ?? startedIn(entries))?.revision
}

export function cardsIn(entries: readonly Entry[]): Card[] {
  return entries.flatMap(entry => (entry.type === 'card' ? (readCard(entry.text) ?? []) : []))
}

export function holdsDelivery(entries: readonly Entry[], deliveryId: string): boolean {
  return entries.some(entry => entry.type === 'message' && entry.message.deliveryId === deliveryId)
}

export function turnEndedAfter(entries: readonly Entry[], seq: number): boolean {
  return entriesAfter(entries, seq).some(entry => entry.type === 'turn-end')
}

export function reviewIsOver(entries: readonly Entry[], plan: PlanEntry): boolean {
  return entriesAfter(entries, plan.seq).some(entry => entry.type === 'verdict' || entry.type === 'turn-end')
}
