/** Decides whether a named review still authorizes anything. */
import type { ReviewRef, Standing } from '../contract.ts'
import type { Dsh, Review, Session } from '../dsh/port.ts'
import { type Proof, proofOf } from '../plan/proof.ts'
import { latestPlan, sameReview, withRevision } from '../plan/plans.ts'
import { type Words, wordsDigest, wordsOf } from '../plan/utterances.ts'
import { Refusal } from '../contract/refusal.ts'
import type { Unfinished } from '../storage/receipts.ts'
import { revisionOf } from '../revision/markup.ts'
import type { Services } from './services.ts'
import type { Subject } from './subject.ts'
import { deliveredTarget } from './target.ts'

/** The contract's `Standing`, with the grounds that the host acts on. */
export type Grounded =
  | (Standing & { state: 'pending'; grounds: Review })
  | (Standing & { state: 'reopenable'; grounds?: undefined })
  | (Standing & { state: 'stalled' | 'uncertain'; grounds: Unfinished })
  | (Standing & { state: 'executed'; grounds: Proof })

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

/** The same plan with the text of a stored revision, if one is named. */
export function revisedSubject({ revisions }: Services, subject: Subject, hash: string | undefined): Subject {
  if (hash === undefined) return subject
  const revision = revisionOf(revisions, subject)
  if (revision?.hash !== hash) throw new Refusal('revision-changed')
  return { ...subject, plan: withRevision(subject.plan, revision.text) }
}

export function currentWords({ session, plan }: Subject): Words {
  return wordsOf(session.entries(), session.queued(), plan)
}

/** Only a first hand-off can be: once a run has begun, talk with the planner is about something else. */
export function isOutdated(subject: Subject, receipt: Unfinished): boolean {
  return !receipt.place && wordsDigest(currentWords(subject)) !== receipt.order.words
}

export function provenRun({ session, plan }: Subject): Proof | undefined {
  return proofOf(session.entries(), plan, session.running() && !session.inPlanMode())
}

const executed = (grounds: Proof): Grounded => ({ state: 'executed', sessionId: grounds.sessionId, grounds })

export async function standingOf({ dsh, receipts }: Services, subject: Subject): Promise<Grounded> {
  const { session, plan } = subject
  const review = await session.review()
  const entries = session.entries()
  if (entries.findLast(entry => entry.type === 'plan')?.seq !== plan.seq) throw new Refusal('plan-changed')
  if (review) return { state: 'pending', grounds: review }

  const proof = provenRun(subject)
  if (proof) return executed(proof)
  const receipt = receipts.for(plan)
  if (receipt?.state === 'done') return executed({ sessionId: receipt.targetId, request: receipt.request })
  const targetId = receipt ? undefined : await deliveredTarget(dsh, plan)
  if (targetId !== undefined) return executed({ sessionId: targetId })
  // Still `starting` with nothing under way means that the outcome could not be recorded.
  if (receipt && receipt.state !== 'stalled')
    return { state: 'uncertain', sessionId: receipt.targetId, grounds: receipt }
  // Only a message known to be undelivered may give way to a new one.
  if (!receipt || isOutdated(subject, receipt)) return { state: 'reopenable', turnRunning: session.running() }
  return {
    state: 'stalled',
    failure: { ...(receipt.failure ?? { code: 'interrupted' }), retryable: true },
    grounds: receipt,
  }
}

export function unfinishedIn(standing: Grounded): Unfinished | undefined {
  return standing.state === 'stalled' || standing.state === 'uncertain' ? standing.grounds : undefined
}

/** The live review, or undefined for a plan that can run without one. Refuses in every other standing. */
export function authorize({ receipts }: Services, standing: Grounded): Review | undefined {
  switch (standing.state) {
    case 'pending':
      return standing.grounds
    case 'executed':
      throw new Refusal('already-handled', { sessionId: standing.sessionId })
    case 'stalled':
      throw new Refusal('handoff-unfinished', { retryable: true })
    case 'uncertain':
      throw new Refusal('delivery-uncertain', { sessionId: standing.sessionId, retryable: true })
    case 'reopenable':
      if (receipts.damage) throw new Refusal('storage-damaged', receipts.damage)
      if (standing.turnRunning) throw new Refusal('turn-running')
      return undefined
  }
}

/** What to tell a request whose review someone else answered first. */
export async function lostRace(services: Services, subject: Subject): Promise<Refusal> {
  const standing = await standingOf(services, subject)
  return standing.state === 'executed'
    ? new Refusal('already-handled', { sessionId: standing.sessionId })
    : new Refusal('review-closed')
}
