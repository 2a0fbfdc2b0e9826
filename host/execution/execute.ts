/** The ways in. Each takes its turn among the source session's operations. */
import type { CompactionMode, ExecuteRequest, Execution, ReviewRef } from '../contract.ts'
import type { Review } from '../dsh/port.ts'
import { digestOf } from '../plan/hash.ts'
import { Refusal } from '../contract/refusal.ts'
import { checkModel, checkNote, requireFeature } from './checks.ts'
import { compactBeforePlan, type Shrinkage } from './compact.ts'
import { retryFresh, runFresh } from './fresh.ts'
import { type Attempt, runInPlace, withdrawDelivery } from './in-place.ts'
import type { Operation } from './operations.ts'
import type { Services } from './services.ts'
import { authorize, lostRace, namedSubject, standingOf, unfinishedIn } from './standing.ts'

export async function execute(services: Services, request: ExecuteRequest): Promise<Execution> {
  const { dsh, receipts, preferences, operations } = services
  checkNote(request.note)
  requireFeature(dsh, 'review')
  const key = requestKey(request)
  return operations.run(request.review, key, request.route === 'compact' ? 'compacting' : 'starting', async (operation) => {
    const attempt = { ...await namedSubject(dsh, request.review), request, key }
    const { session, plan } = attempt
    if (request.remember) await preferences.remember(session.location().project, request.remember)

    const standing = await standingOf(receipts, attempt)
    if (standing.state === 'executed' && standing.grounds.request === key) {
      return { route: request.route, sessionId: standing.sessionId, warnings: [] }
    }
    const unfinished = unfinishedIn(standing)
    if (unfinished?.request === key) return retryFresh(services, attempt, unfinished)
    const review = authorize(standing)
    withdrawDelivery(session, plan.deliveryId)

    const execution = await (
      request.route === 'fresh' ? runFresh(services, { ...attempt, request }, review)
      : request.route === 'compact' ? compactThenRun(services, attempt, review, request.mode, operation)
      : runInPlace(services, attempt, review)
    )
    await discardStalled(services, session.id)
    return execution
  })
}

/** Two tabs differ in their clock reading and may differ in language, and still mean the same. */
function requestKey(request: ExecuteRequest): string {
  const particular = request.route === 'fresh' ? request.options : request.route === 'compact' ? request.mode : null
  return digestOf([request.route, request.model, request.note, particular])
}

async function compactThenRun(
  services: Services,
  attempt: Attempt,
  review: Review | undefined,
  mode: CompactionMode,
  operation: Operation,
): Promise<Execution> {
  const { session, request } = attempt
  if (request.model) await checkModel(services.dsh, request.model, await session.model())
  await compactBeforePlan(services, attempt, review, mode, operation.cancelled)

  const standing = await standingOf(services.receipts, attempt)
  if (operation.cancelled.aborted) throw new Refusal('compaction-cancelled')
  if (review && standing.state !== 'pending') throw await lostRace(services.receipts, attempt)
  operation.stage = 'starting'
  return runInPlace(services, attempt, authorize(standing))
}

/** Once a session's plan has run, its stalled hand-offs can never be retried. */
async function discardStalled({ dsh, receipts }: Services, sessionId: string): Promise<void> {
  const stale = receipts.unfinished().filter(receipt => receipt.state === 'stalled' && receipt.review.sessionId === sessionId)
  await Promise.all(stale.map(receipt => receipts.discard(receipt))).catch((error: unknown) => dsh.warn(String(error)))
}

export function retry(services: Services, review: ReviewRef): Promise<Execution> {
  const { dsh, receipts, operations } = services
  return operations.run(review, 'retry', 'starting', async () => {
    const subject = await namedSubject(dsh, review)
    const standing = await standingOf(receipts, subject)
    const unfinished = unfinishedIn(standing)
    if (unfinished) return retryFresh(services, subject, unfinished)
    if (standing.state === 'executed') {
      const { sessionId } = standing
      if (sessionId === review.sessionId) throw new Refusal('already-handled', { sessionId })
      return { route: 'fresh', sessionId, warnings: [] }
    }
    throw new Refusal(standing.state === 'reopenable' && receipts.for(subject.plan) ? 'new-instructions' : 'nothing-to-retry')
  })
}

export function compactOnly(services: Services, review: ReviewRef, mode: CompactionMode, signal: AbortSignal): Promise<Shrinkage> {
  return services.operations.run(review, `compact-only:${mode}`, 'compacting', async (operation) => {
    const subject = await namedSubject(services.dsh, review)
    const live = await subject.session.review()
    if (!live && subject.session.running()) throw new Refusal('compaction-busy')
    return compactBeforePlan(services, subject, live, mode, AbortSignal.any([signal, operation.cancelled]))
  })
}
