/** Only a session's latest plan runs. When a request names that plan's rival, the rival is made the latest. */
import { type ReviewRef, writeCard } from '../contract.ts'
import { orRefuse } from '../contract/refusal.ts'
import type { Session } from '../dsh/port.ts'
import { type Plan, sameReview } from '../plan/plans.ts'
import { contenders, rivalOf } from '../plan/rivals.ts'
import { latestSubject, openSession } from '../session/subject.ts'
import type { ApprovalServices } from './services.ts'
import { authorize, standingOf } from './standing.ts'

/**
 * Makes the named plan the latest if it is the rival. Any other plan is left for the request itself to take or refuse.
 */
export async function choosePlan(
  services: Pick<ApprovalServices, 'dsh' | 'runs' | 'operations' | 'unmigrated'>,
  review: ReviewRef,
): Promise<void> {
  const session = await openSession(services.dsh, review.sessionId)
  const named = (): Plan | undefined => {
    const rival = rivalOf(session.id, session.entries())
    return rival && sameReview(rival.review, review) ? rival : undefined
  }
  if (!named()) return

  await services.operations.run(review, 'choose', 'starting', async () => {
    const standing = await standingOf(services, latestSubject(session))
    const rival = named()
    if (!rival || standing.state === 'executed') return
    authorize(services, standing)
    session.addCard(cardFor(session, rival))
    await orRefuse('storage-failed', () => session.flush())
  })
}

function cardFor(session: Session, { origin, callId, plan, writtenAt }: Plan): string {
  if (origin.kind !== 'review') return writeCard({ kind: 'offered', callId, plan, writtenAt })
  const [_submitted, ...offered] = contenders(session.id, session.entries())
  return writeCard({ kind: 'set-aside', plans: offered.map(({ review }) => review) })
}
