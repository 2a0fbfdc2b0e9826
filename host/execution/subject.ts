import type { Session } from '../dsh/port.ts'
import type { Plan } from '../plan/plans.ts'

/** A plan, and the session that wrote it. */
export interface Subject {
  session: Session
  plan: Plan
}
