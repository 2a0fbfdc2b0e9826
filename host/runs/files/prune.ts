/** Lets go of checkpoints that no run needs. */
import type { NeededPair } from '../../checkpoints/losses.ts'
import type { RunRef } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { PlanLock } from '../engine/engine.ts'
import { gapIn, isGoneForGood } from '../model/attempts.ts'
import { checkoutOf, checkoutsOf } from '../model/checkouts.ts'
import type { Run } from '../model/run.ts'
import type { PlacedPair } from '../model/spans.ts'
import { failuresOf, lateChangesOf } from '../model/tests-record.ts'
import { undosOfCommitted } from '../model/undo-offers.ts'
import type { FileServices } from './services.ts'

const asPair = ({ checkpoint, directory }: { checkpoint: string; directory: string }): PlacedPair => ({
  before: checkpoint,
  after: checkpoint,
  directory,
})

/** An undone attempt needs its checkpoints for as long as the undo can be undone, or a commit may have to take it out. */
export function pairsIn(run: Run): (PlacedPair & NeededPair)[] {
  const { attempts, pastUndos = [], undos = [], undoing } = run
  const inGit = new Set(undosOfCommitted(run).flatMap(({ sessionIds }) => sessionIds))
  const kept = attempts
    .filter(attempt => !isGoneForGood(run, attempt) || inGit.has(attempt.sessionId))
    .flatMap(({ checkpoints }) => checkpoints ?? [])
  return [
    ...kept.flatMap(({ spans, open }) => (open ? [...spans, { ...open, after: open.before, unclosed: true }] : spans)),
    ...attempts
      .filter(attempt => !isGoneForGood(run, attempt) && !gapIn(attempt))
      .flatMap(({ tests }) => [...failuresOf(tests).map(asPair), ...lateChangesOf(tests)]),
    ...[...pastUndos, ...undos, undoing].flatMap(undo => undo?.pairs ?? []),
  ]
}

/** A run whose spans were dropped may still have undos in a checkout. */
export const directoriesOf = (run: Run): string[] => [
  ...new Set([...checkoutsOf(run), ...pairsIn(run).map(pair => checkoutOf(run, pair))]),
]

export const neededIn = (runs: Run[], directory: string): string[] =>
  runs
    .flatMap(run => pairsIn(run).filter(pair => checkoutOf(run, pair) === directory))
    .flatMap(({ before, after }) => [before, after])

/**
 * Drops a directory's unneeded checkpoints, and never rejects. If a record cannot be read, all of them stay, since it
 * may need any.
 */
export async function prune({ dsh, runs, checkpoints }: FileServices, directory: string): Promise<void> {
  if (!runs.areAllRead) return
  const needed = (): string[] => neededIn(runs.list(), directory)
  await checkpoints.prune(directory, needed).catch((error: unknown) => {
    dsh.warn(`could not drop checkpoints: ${String(error)}`)
  })
}

/** A run that never got to work leaves the checkpoint that was taken ahead for its plan. */
export async function pruneAfter(services: FileServices, discarded: Run): Promise<void> {
  for (const directory of directoriesOf(discarded)) await prune(services, directory)
}

/** At start-up, removes half-written packs and the stores of plans that never ran. */
export async function sweep({ runs, checkpoints }: Pick<FileServices, 'runs' | 'checkpoints'>): Promise<void> {
  const needed = runs.list().flatMap(run => pairsIn(run).map(pair => checkoutOf(run, pair)))
  await Promise.all([checkpoints.removeLeftovers(), runs.areAllRead && checkpoints.sweep(needed)])
}

/** The runs forget their checkpoints first, so that none is left naming one that is gone. */
export async function clearCheckpoints({ runs, engine, checkpoints }: FileServices): Promise<void> {
  await Promise.all(runs.list().map(({ ref }) => engine.checkpointed(ref)))
  const keeping = runs.list().filter(run => pairsIn(run).length > 0)
  function forget(ref: RunRef, lock: PlanLock): Promise<Run> {
    // The checkpoints are the only copy of the files that such an undo has yet to write or put back.
    if (runs.get(ref)?.undoing) throw new Refusal('undo-unfinished', { detail: runs.get(ref)!.title })
    return engine.dispatch(ref, { type: 'cleared' }, lock)
  }
  // A run in mid-undo comes first, so that a refusal costs no other run its checkpoints.
  for (const { ref } of keeping.toSorted((a, b) => Number(!a.undoing) - Number(!b.undoing)))
    await engine.withLock(ref, async lock => forget(ref, lock))
  await checkpoints.clear()
}
