/** The step that carries out an undo that is on record. It can be repeated, so a crash cannot leave it half done. */
import type { Checkpoints } from '../../checkpoints/store.ts'
import type { UndoOutcome } from '../../contract.ts'
import { failureOf, orRefuse, Refusal } from '../../contract/refusal.ts'
import { isStarted } from '../model/attempts.ts'
import { baseOf, checkoutOf, seenFrom } from '../model/checkouts.ts'
import { refAfter, type Run } from '../model/run.ts'
import type { PlacedPair } from '../model/spans.ts'
import { isAway } from '../observation/locate.ts'
import { amendmentsOf } from './amendments.ts'
import type { FileServices } from './services.ts'

type Needs = Pick<FileServices, 'dsh' | 'runs' | 'engine' | 'checkpoints' | 'watching'>

/** If a file cannot be written, the others are put back. While the folder is away, the undo stays on record. */
export async function writeUndo(services: Needs, run: Run): Promise<void> {
  const { dsh, runs, engine, checkpoints, watching } = services
  const { ref } = run
  const { pairs, failure, at } = run.undoing!
  const away = pairs.map(pair => checkoutOf(run, pair)).find(directory => isAway(directory, at < watching.since))
  if (away) throw new Refusal('directory-missing', { detail: away })
  if (!failure) {
    try {
      const outcome = await restoreAll(checkpoints, run, pairs)
      const amendments = await amendmentsOf(checkpoints, run, outcome.left)
      const later = runs.get(refAfter(ref))
      return engine.dispatch(ref, {
        type: 'undo-written',
        outcome,
        amendments,
        isReplaced: later !== undefined && isStarted(later),
        wasCutOff: at < watching.since,
      })
    } catch (error) {
      engine.dispatch(ref, { type: 'undo-failed', failure: { code: 'undo-failed', detail: failureOf(error).detail } })
      // A full disk may fail both writes, and must not keep the files from being put back.
      await engine.saved(ref).catch((unsaved: unknown) => dsh.warn(`could not save a failed undo: ${String(unsaved)}`))
    }
  }
  // Damage to the checkpoints may have changed the undo meanwhile, or ended it.
  const reversed = (runs.get(ref)?.undoing?.pairs ?? []).map(pair => ({
    ...pair,
    before: pair.after,
    after: pair.before,
  }))
  await orRefuse('undo-incomplete', () => restoreAll(checkpoints, run, reversed))
  engine.dispatch(ref, { type: 'undo-reversed' })
}

async function restoreAll(checkpoints: Checkpoints, run: Run, pairs: PlacedPair[]): Promise<UndoOutcome> {
  const outcome: UndoOutcome = { restored: 0, deleted: 0, left: [] }
  for (const pair of pairs) {
    const directory = checkoutOf(run, pair)
    const { restored, deleted, left } = await checkpoints.undoer.restore(directory, pair)
    outcome.restored += restored
    outcome.deleted += deleted
    outcome.left = outcome.left.concat(left.map(path => seenFrom(baseOf(run), directory, path)))
  }
  return outcome
}
