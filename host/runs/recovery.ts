/** At start-up: settles the hand-offs and undos that a crash interrupted, and drops what is no longer kept. It sends nothing. */
import type { Services } from '../services.ts'
import { drive } from './engine/driver.ts'
import { sweep } from './files/prune.ts'
import { nextStep, type Run } from './model/run.ts'
import { closeInterrupted } from './files/tracking.ts'

export async function recover(services: Services): Promise<void> {
  const { dsh, runs, operations } = services
  const unsettled = runs.list().filter(run => ['inspect', 'link'].includes(nextStep(run).kind))
  // As an operation, so that the plan shows as being worked on meanwhile.
  const settle = ({ ref, review }: Run): Promise<void> =>
    operations.run(review, `recover:${ref.number}`, 'starting', async () => {
      if (await dsh.open(ref.sessionId)) await drive(services, ref)
    })
  const halfUndone = runs.list().filter(({ undoing }) => undoing)
  const ofCheckpoints = [
    closeInterrupted(services),
    sweep(services),
    ...halfUndone.map(({ ref }) => drive(services, ref)),
  ]
  const tasks = [runs.evict(), discardOrphans(services), ...unsettled.map(settle), ...ofCheckpoints]
  for (const task of await Promise.allSettled(tasks)) {
    if (task.status === 'rejected') dsh.warn(`could not recover: ${String(task.reason)}`)
  }
}

/** A run is reached through its planner, so it is gone with that. */
async function discardOrphans({ dsh, runs }: Services): Promise<void> {
  const refs = runs.list().map(({ ref }) => ref)
  if (refs.length === 0) return
  const listed = await dsh.sessionIds()
  // A log that cannot be read may be unlisted too. Opening it then fails, and its runs stay.
  const unlisted = refs.filter(ref => !listed.has(ref.sessionId))
  await Promise.all(unlisted.map(async ref => (await dsh.open(ref.sessionId)) ?? runs.discard(ref)))
}
