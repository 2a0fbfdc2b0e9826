/** Takes a plan that had no review into the session's log, from where it runs like any other, and once. */
import { randomUUID } from 'node:crypto'
import { writeCard } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import type { Session } from '../dsh/port.ts'
import { latestPlan, turnEndedAfter } from '../plan/plans.ts'
import { titleOf } from '../plan/title.ts'
import type { ApprovalServices } from './services.ts'
import { standingOf, unsettledRunIn } from './standing.ts'

/** Offers a plan. With a `path` the plan comes from a file, and without one from an answer. */
export async function offerPlan(
  services: Pick<ApprovalServices, 'dsh' | 'runs' | 'operations'>,
  session: Session,
  offer: { plan: string; path?: string; writtenAt: number },
): Promise<void> {
  const latest = latestPlan(session.id, session.entries())
  if (latest?.plan === offer.plan) return
  if (session.running() || services.operations.current(session.id))
    throw offer.path === undefined
      ? new Refusal('turn-running')
      : new Refusal('file-not-opened', { detail: offer.path })
  // Only the latest plan can be retried.
  if (latest && unsettledRunIn(await standingOf(services, { session, plan: latest })))
    throw new Refusal('handoff-unfinished', { retryable: true })

  if (!turnEndedAfter(session.entries(), -1)) {
    // DSH lists no session that has had no turn, and hands it to whoever asks for a new one.
    await session.inEmptyTurn(() => session.rename(titleOf(offer.plan)))
  }
  if (latestPlan(session.id, session.entries())?.plan === offer.plan) return
  session.addCard(writeCard({ kind: 'offered', callId: `offered-${randomUUID()}`, ...offer }))
  await session.flush()
}
