/** At start-up, finishes the steps that a crash interrupted and drops what is no longer kept. It sends nothing. */
import { sweepLogs } from '../checks/logs.ts'
import type { Operations } from '../session/operations.ts'
import type { RunServices } from './engine/services.ts'
import { runKey } from './engine/store.ts'
import { settleCommits } from './files/commit.ts'
import { sweep } from './files/prune.ts'
import type { FileServices } from './files/services.ts'
import type { Run } from './model/run.ts'
import { nextStep } from './model/steps.ts'

type RecoveryServices = FileServices & { operations: Operations }

async function resume({ dsh, engine, operations }: RecoveryServices, run: Run): Promise<void> {
  const { ref, review } = run
  const step = nextStep(run)
  if (!step) return
  if (step.kind !== 'inspect' && step.kind !== 'link') return engine.caughtUp(ref)
  // A hand-off is settled as an operation, so that its plan shows as being worked on meanwhile.
  await operations.run(review, `recover:${ref.number}`, 'starting', async () => {
    if (await dsh.open(ref.sessionId)) await engine.caughtUp(ref)
  })
}

export async function recover(services: RecoveryServices): Promise<void> {
  const { dsh, runs, engine } = services
  const tasks = [
    ...runs.list().flatMap(run => [engine.checkpointed(run.ref), resume(services, run)]),
    ...runs.list().map(run => run.commits && engine.withLock(run.ref, () => settleCommits(services, run))),
    sweep(services),
    // A record that cannot be read may name any log.
    runs.areAllRead && sweepLogs(dsh, () => runs.list().map(({ ref }) => runKey(ref))),
    engine.evict(),
    discardOrphans(services),
  ]
  for (const task of await Promise.allSettled(tasks)) {
    if (task.status === 'rejected') dsh.warn(`could not recover: ${String(task.reason)}`)
  }
}

/** A run is reached through its planner, so it is gone with that. */
async function discardOrphans({ dsh, runs, engine }: RunServices): Promise<void> {
  const refs = runs.list().map(({ ref }) => ref)
  if (refs.length === 0) return
  const listed = await dsh.sessionIds()
  // A log that cannot be read may be unlisted too. Opening it then fails, and its runs stay.
  const unlisted = refs.filter(ref => !listed.has(ref.sessionId))
  await Promise.all(unlisted.map(async ref => (await dsh.open(ref.sessionId)) ?? engine.discard(ref)))
}
