/** Decides whether a named review still authorizes anything. */
import type { ReviewRef, Standing } from '../contract.ts'
import type { Dsh, Review, Session } from '../dsh/port.ts'
import { latestPlan, type Plan, provenRun, type Run, sameReview } from '../plan/review.ts'
import { type Words, wordsDigest, wordsOf } from '../plan/utterances.ts'
import { Refusal } from '../refusal.ts'
import type { Receipts, Unfinished } from './receipts.ts'

export interface Subject {
  session: Session
  plan: Plan
}

export type Position =
  | { state: 'pending', review: Review }
  | { state: 'reopenable' }
  | { state: 'unfinished', receipt: Unfinished }
  | { state: 'executed', run: Run }

export async function openSession(dsh: Dsh, sessionId: string): Promise<Session> {
  const session = await dsh.open(sessionId)
  if (!session) throw new Refusal('session-not-found')
  return session
}

export function latestSubject(session: Session): Subject {
  const plan = latestPlan(session.id, session.entries())
  if (!plan) throw new Refusal('no-plan')
  return { session, plan }
}

/** The plan always comes from the log; the request only names it. */
export async function namedSubject(dsh: Dsh, review: ReviewRef): Promise<Subject> {
  const session = await openSession(dsh, review.sessionId)
  const plan = latestPlan(session.id, session.entries())
  if (!plan || !sameReview(plan.review, review)) throw new Refusal('plan-changed')
  return { session, plan }
}

export function currentWords({ session, plan }: Subject): Words {
  const queue = session.queued().filter(message => message.deliveryId !== plan.deliveryId)
  return wordsOf(session.entries(), queue, plan)
}

export function isOutdated(subject: Subject, receipt: Unfinished): boolean {
  return wordsDigest(currentWords(subject)) !== receipt.order.words
}

export async function positionOf(receipts: Receipts, subject: Subject): Promise<Position> {
  const { session, plan } = subject
  const review = await session.review()
  const entries = session.entries()
  if (entries.findLast(entry => entry.type === 'plan')?.seq !== plan.seq) throw new Refusal('plan-changed')
  if (review) return { state: 'pending', review }

  const run = provenRun(entries, plan, session.running())
  if (run) return { state: 'executed', run }
  const receipt = receipts.for(plan)
  if (receipt?.state === 'done') return { state: 'executed', run: { sessionId: receipt.targetId, request: receipt.request } }
  // Only a message known to be undelivered may give way to a new one.
  if (receipt && !(receipt.state === 'stalled' && isOutdated(subject, receipt))) return { state: 'unfinished', receipt }
  return { state: 'reopenable' }
}

export function standingOf(position: Position, session: Session): Standing {
  switch (position.state) {
    case 'pending': return { state: 'pending' }
    case 'reopenable': return { state: 'reopenable', turnRunning: session.running() }
    case 'executed': return { state: 'executed', sessionId: position.run.sessionId }
    case 'unfinished': {
      const { state, targetId, failure = { code: 'interrupted' } } = position.receipt
      // Still `starting` with nothing under way means that the outcome could not be recorded.
      return state === 'stalled' ? { state, failure: { ...failure, retryable: true } } : { state: 'uncertain', sessionId: targetId }
    }
  }
}

/** The live review, or undefined for a plan that can run without one. Refuses in every other position. */
export function authorize(position: Position, session: Session): Review | undefined {
  switch (position.state) {
    case 'pending': return position.review
    case 'executed': throw new Refusal('already-handled', { sessionId: position.run.sessionId })
    case 'unfinished':
      throw position.receipt.state === 'stalled'
        ? new Refusal('handoff-unfinished', { retryable: true })
        : new Refusal('delivery-uncertain', { sessionId: position.receipt.targetId, retryable: true })
    case 'reopenable':
      if (session.running()) throw new Refusal('turn-running')
      return undefined
  }
}

/** What to tell a request whose review someone else answered first. */
export async function lostRace(receipts: Receipts, subject: Subject): Promise<Refusal> {
  const position = await positionOf(receipts, subject)
  return position.state === 'executed'
    ? new Refusal('already-handled', { sessionId: position.run.sessionId })
    : new Refusal('review-closed')
}
