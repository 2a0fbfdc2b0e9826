import type { ReviewRef } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import type { Dsh, Session } from '../dsh/port.ts'
import { latestPlan, type Plan, sameReview } from '../plan/plans.ts'
import { type Words } from '../plan/utterances.ts'
import { wordsOf } from './users-words.ts'

/** A subject is a plan, and the session that wrote it. */
export interface Subject {
  session: Session
  plan: Plan
}

export async function openSession(dsh: Dsh, sessionId: string): Promise<Session> {
  const session = await dsh.open(sessionId)
  if (!session) throw new Refusal('session-not-found')
  return session
}

export function currentWords({ session, plan }: Subject): Words {
  return wordsOf(session.entries(), session.queued(), plan)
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
