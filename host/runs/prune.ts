/** Lets go of checkpoints that no run needs. */
import type { Services } from '../execution/services.ts'
import { act } from './driver.ts'
import { isGoneForGood, type Run } from './run.ts'
import { keptDirectory } from './spans.ts'

/** An undone attempt needs its own for as long as the undo can be undone. */
function checkpointsIn(run: Run): string[] {
  const { attempts, undos = [], undoing } = run
  const kept = attempts.filter(attempt => !isGoneForGood(run, attempt)).flatMap(({ checkpoints }) => checkpoints ?? [])
  const pairs = [...kept.flatMap(({ spans }) => spans), ...[...undos, undoing].flatMap(undo => undo?.pair ?? [])]
  return [...pairs.flatMap(({ before, after }) => [before, after]), ...kept.flatMap(({ open }) => open?.before ?? [])]
}

/** Never rejects. A record that cannot be read may need any of them, so then all stay. */
export async function prune({ dsh, runs, checkpoints }: Services, directory: string): Promise<void> {
  if (!runs.areAllRead) return
  const needed = (): string[] =>
    runs
      .list()
      .filter(({ setup }) => keptDirectory(setup.location) === directory)
      .flatMap(checkpointsIn)
  await checkpoints.prune(directory, needed).catch((error: unknown) => {
    dsh.warn(`could not drop checkpoints: ${String(error)}`)
  })
}

/** A run that never got to work leaves the checkpoint that was taken ahead for its plan. */
export async function pruneAfter(services: Services, discarded: Run): Promise<void> {
  const hasWorked = discarded.attempts.some(({ checkpoints }) => checkpoints?.spans.length || checkpoints?.open)
  if (hasWorked) await prune(services, keptDirectory(discarded.setup.location))
}

/** At start-up, for the directories of plans that never ran. */
export async function sweep({ runs, checkpoints }: Services): Promise<void> {
  const needing = runs.list().filter(run => checkpointsIn(run).length > 0)
  if (runs.areAllRead) await checkpoints.sweep(needing.map(({ setup }) => keptDirectory(setup.location)))
}

/** The runs forget theirs first, so that none is left naming a checkpoint that is gone. */
export async function clearCheckpoints(services: Services): Promise<void> {
  const { runs, checkpoints, tracking } = services
  await tracking.locks.allFree()
  const keeping = runs.list().filter(run => checkpointsIn(run).length > 0)
  await Promise.all(keeping.map(({ ref }) => act(services, ref, () => runs.commit(ref, { type: 'cleared' }))))
  await checkpoints.clear()
}
