/** At start-up: settles the hand-offs and undos that a crash interrupted, and drops what is no longer kept. It sends nothing. */
import type { ReviewRef, RunRef } from '../contract.ts'
import type { Services } from '../execution/services.ts'
import { runOf } from '../storage/receipts.ts'
import { drive } from './driver.ts'
import { lookUp } from './find.ts'
import { sweep } from './prune.ts'
import { nextStep } from './run.ts'
import { closeInterrupted } from './track.ts'

export async function recover(services: Services): Promise<void> {
  const { dsh, runs, receipts, operations } = services
  const unsettled = [
    ...runs.list().filter(run => ['inspect', 'link'].includes(nextStep(run).kind)),
    ...receipts.unfinished().map(receipt => ({ ref: runOf(receipt), review: receipt.review })),
  ]
  // As an operation, so that the plan shows as being worked on meanwhile.
  const settle = ({ ref, review }: { ref: RunRef; review: ReviewRef }): Promise<void> =>
    operations.run(review, `recover:${ref.number}`, 'starting', async () => {
      if ((await dsh.open(ref.sessionId)) && (await lookUp(services, ref))) await drive(services, ref)
    })
  const halfUndone = runs.list().filter(({ undoing }) => undoing)
  const ofCheckpoints = [
    closeInterrupted(services),
    sweep(services),
    ...halfUndone.map(({ ref }) => drive(services, ref)),
  ]
  const tasks = [receipts.evict(), runs.evict(), discardOrphans(services), ...unsettled.map(settle), ...ofCheckpoints]
  for (const task of await Promise.allSettled(tasks)) {
    if (task.status === 'rejected') dsh.warn(`could not recover: ${String(task.reason)}`)
  }
}

/** A run is reached through its planner, so it is gone with that. */
async function discardOrphans({ dsh, runs, olderRuns, receipts }: Services): Promise<void> {
  const records = [
    ...runs.list().map(({ ref }) => ({ ref, discard: () => runs.discard(ref) })),
    ...olderRuns.refs().map(ref => ({ ref, discard: () => olderRuns.discard(ref) })),
    ...receipts.unfinished().map(receipt => ({ ref: runOf(receipt), discard: () => receipts.discard(receipt) })),
  ]
  if (records.length === 0) return
  const listed = await dsh.sessionIds()
  // A log that cannot be read may be unlisted too. Opening it then fails, and its runs stay.
  const unlisted = records.filter(({ ref }) => !listed.has(ref.sessionId))
  await Promise.all(unlisted.map(async ({ ref, discard }) => (await dsh.open(ref.sessionId)) ?? discard()))
}
