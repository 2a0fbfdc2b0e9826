import { Refusal } from '../contract/refusal.ts'
import type { Dsh, Session } from '../dsh/port.ts'
import type { Plan } from '../plan/plans.ts'
import { type Words, wordsOf } from '../plan/utterances.ts'

/** A plan, and the session that wrote it. */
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
