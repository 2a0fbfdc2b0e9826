/** Finds a plan in a log, and what became of it. */
import { type Card, readCard, type ReviewRef } from '../contract.ts'
import type { Entry, PlanEntry } from '../dsh/port.ts'
import { digestOf, sha256 } from './hash.ts'

export interface Plan extends PlanEntry {
  review: ReviewRef
  title: string
  /** Marks the one message that starts this plan, wherever it is sent. */
  deliveryId: string
}

export function latestPlan(sessionId: string, entries: readonly Entry[]): Plan | undefined {
  const entry = entries.findLast(candidate => candidate.type === 'plan')
  if (!entry) return undefined
  const planHash = sha256(entry.plan)
  return {
    ...entry,
    review: { sessionId, callId: entry.callId, planHash },
    title: titleOf(entry.plan),
    // No session id in it, so that a fork still recognizes the message it inherited.
    deliveryId: `great-plan-${digestOf([entry.seq, entry.callId, planHash]).slice(0, 32)}`,
  }
}

/** DSH reviews only plans that start with a heading. */
export function titleOf(plan: string): string {
  const [heading = ''] = plan.trimStart().replace(/^#\s+/, '').split(/[\r\n]/, 1)
  return heading.trimEnd().replace(/\s#+$/, '').trimEnd()
}

export function sameReview(a: ReviewRef, b: ReviewRef): boolean {
  return a.sessionId === b.sessionId && a.callId === b.callId && a.planHash === b.planHash
}

export function entriesAfter(entries: readonly Entry[], seq: number): readonly Entry[] {
  return entries.slice(entries.findLastIndex(entry => entry.seq <= seq) + 1)
}

/** Where the stretch of plan mode that produced this plan began. */
export function stretchStart(entries: readonly Entry[], plan: PlanEntry): number {
  return entries.findLast(entry => entry.type === 'plan-mode' && entry.active && entry.seq < plan.seq)?.seq ?? -1
}

export function previousDraft(entries: readonly Entry[], plan: PlanEntry): string | null {
  const drafts = entriesAfter(entries, stretchStart(entries, plan)).filter(entry => entry.type === 'plan')
  return drafts.findLast(draft => draft.seq < plan.seq)?.plan ?? null
}

export function cardsIn(entries: readonly Entry[]): Card[] {
  return entries.flatMap(entry => (entry.type === 'card' ? readCard(entry.text) ?? [] : []))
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

export interface Run {
  sessionId: string
  /** The digest of the request that started it; absent after the native Approve. */
  request?: string
}

/** Where the log proves that the plan ran, if it does. */
export function provenRun(entries: readonly Entry[], plan: Plan, running: boolean): Run | undefined {
  const later = entriesAfter(entries, plan.seq)
  const started = cardsIn(later).findLast(card => card.kind === 'started')
  if (started?.route === 'fresh') return started

  // An approval that a crash or a stop kept from reaching the model has run nothing.
  const approval = later.find(entry => entry.type === 'verdict' && entry.approved)
  const followed = approval !== undefined && (
    entriesAfter(later, approval.seq).some(entry => entry.type === 'step')
    || (running && !turnEndedAfter(later, approval.seq))
  )
  if (!followed && !holdsDelivery(later, plan.deliveryId)) return undefined
  return { sessionId: plan.review.sessionId, request: started?.request }
}
