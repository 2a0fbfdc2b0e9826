/** Puts hand-offs that a crash interrupted into a safe state. It sends nothing. */
import { latestPlan } from '../plan/plans.ts'
import { failureOf } from '../contract/refusal.ts'
import { settle } from './handoff.ts'
import type { Unfinished } from '../storage/receipts.ts'
import type { Services } from './services.ts'
import { provenRun } from './standing.ts'

export async function recover(services: Services): Promise<void> {
  const { dsh, receipts, operations, steering } = services
  await Promise.all([
    receipts.evict().catch((error: unknown) => dsh.warn(String(error))),
    discardOrphans(services).catch((error: unknown) => dsh.warn(String(error))),
    ...receipts.unfinished().map(receipt =>
      (receipt.place ? steering : operations)
        .run(receipt.review, `recover:${receipt.targetId}`, 'starting', () => recoverOne(services, receipt))
        .catch((error: unknown) => {
          const { code, detail = '' } = failureOf(error)
          dsh.warn(`the plan of session ${receipt.review.sessionId} is approved but not started: ${code} ${detail}`)
        }),
    ),
  ])
}

/** A run is found through its planner's log, so it is gone with that. */
async function discardOrphans({ dsh, runs }: Services): Promise<void> {
  const planners = [...runs.planners()]
  if (planners.length === 0) return
  const listed = await dsh.sessionIds()
  // A log that cannot be read may be unlisted too. Opening it then fails, and its runs stay.
  await Promise.all(
    planners.filter(id => !listed.has(id)).map(async id => (await dsh.open(id)) ?? runs.discardAllOf(id)),
  )
}

async function recoverOne(services: Services, receipt: Unfinished): Promise<unknown> {
  const source = await services.dsh.open(receipt.review.sessionId)
  // Its session has been deleted, so nothing can retry it or run its plan again.
  if (!source) return services.receipts.discard(receipt)
  if (receipt.state === 'stalled') return undefined
  if (receipt.place) return settle(services, source, receipt, { code: 'interrupted' })
  const review = await source.review()
  const plan = latestPlan(source.id, source.entries())
  // The receipt is written before the claim, so it may belong to a claim that was never made or was lost.
  const unclaimed =
    plan?.seq === receipt.planSeq &&
    (review !== undefined || provenRun({ session: source, plan })?.sessionId === source.id)
  return unclaimed ? services.receipts.discard(receipt) : settle(services, source, receipt, { code: 'interrupted' })
}
