/** Lets go of checkpoints that no run needs. */
import type { Services } from '../../services.ts'
import { checkoutsOf, directoryOf } from './locate.ts'
import { act } from '../engine/driver.ts'
import { isGoneForGood, type Run } from '../model/run.ts'
import { pairsOf, type PlacedPair } from '../model/spans.ts'

/** An undone attempt needs its own for as long as the undo can be undone. */
function pairsIn(run: Run): PlacedPair[] {
  const { attempts, undos = [], undoing } = run
  const kept = attempts.filter(attempt => !isGoneForGood(run, attempt)).flatMap(({ checkpoints }) => checkpoints ?? [])
  return [
    ...kept.flatMap(({ spans, open }) => (open ? [...spans, { ...open, after: open.before }] : spans)),
    ...[...undos, undoing].flatMap(undo => (undo ? pairsOf(undo) : [])),
  ]
}

/** Never rejects. A record that cannot be read may need any of them, so then all stay. */
export async function prune({ dsh, runs, checkpoints }: Services, directory: string): Promise<void> {
  if (!runs.areAllRead) return
  const needed = (): string[] =>
    runs
      .list()
      .flatMap(run => pairsIn(run).filter(pair => directoryOf(run, pair) === directory))
      .flatMap(({ before, after }) => [before, after])
  await checkpoints.prune(directory, needed).catch((error: unknown) => {
    dsh.warn(`could not drop checkpoints: ${String(error)}`)
  })
}

/** A run that never got to work leaves the checkpoint that was taken ahead for its plan. */
export async function pruneAfter(services: Services, discarded: Run): Promise<void> {
  for (const directory of checkoutsOf(discarded)) await prune(services, directory)
}

/** At start-up, for half-written packs and the directories of plans that never ran. */
export async function sweep({ runs, checkpoints }: Services): Promise<void> {
  const needed = runs.list().flatMap(run => pairsIn(run).map(pair => directoryOf(run, pair)))
  await Promise.all([checkpoints.removeLeftovers(), runs.areAllRead && checkpoints.sweep(needed)])
}

/** The runs forget theirs first, so that none is left naming a checkpoint that is gone. */
export async function clearCheckpoints(services: Services): Promise<void> {
  const { runs, checkpoints, tracking } = services
  await tracking.locks.allFree()
  const keeping = runs.list().filter(run => pairsIn(run).length > 0)
  await Promise.all(keeping.map(({ ref }) => act(services, ref, () => runs.commit(ref, { type: 'cleared' }))))
  await checkpoints.clear()
}
