/** Carries out an undo that is on record, so that a crash cannot leave it half done. Call it with the plan's lock. */
import type { RunRef, UndoOutcome } from '../../contract.ts'
import { failureOf, Refusal } from '../../contract/refusal.ts'
import type { Services } from '../../services.ts'
import { baseOf, directoryOf, seenFrom } from './locate.ts'
import { pairsOf, type PlacedPair } from '../model/spans.ts'

/** If a file cannot be written, the others are put back. */
export async function finishUndo({ runs, checkpoints }: Services, ref: RunRef): Promise<UndoOutcome> {
  const run = runs.get(ref)!
  const outcome: UndoOutcome = { restored: 0, deleted: 0, left: [] }
  const begun: PlacedPair[] = []
  try {
    for (const pair of pairsOf(run.undoing!)) {
      const directory = directoryOf(run, pair)
      begun.push(pair)
      const { restored, deleted, left } = await checkpoints.restore(directory, pair)
      outcome.restored += restored
      outcome.deleted += deleted
      outcome.left = outcome.left.concat(left.map(path => seenFrom(baseOf(run), directory, path)))
    }
    runs.note(ref, { type: 'undone', left: outcome.left })
    return outcome
  } catch (error) {
    const reversed = await Promise.allSettled(
      begun.map(pair => checkpoints.restore(directoryOf(run, pair), { before: pair.after, after: pair.before })),
    )
    const code = reversed.every(({ status }) => status === 'fulfilled') ? 'undo-failed' : 'undo-incomplete'
    runs.note(ref, { type: 'undo-dropped' })
    throw new Refusal(code, { detail: failureOf(error).detail })
  }
}
