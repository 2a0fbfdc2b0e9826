/** Carries out an undo that is on record, so that a crash cannot leave it half done. Call it with the plan's lock. */
import type { RunRef, UndoOutcome } from '../contract.ts'
import { failureOf, Refusal } from '../contract/refusal.ts'
import type { Services } from '../execution/services.ts'
import { keptDirectory } from './spans.ts'

/** If a file cannot be written, the others are put back. */
export async function finishUndo({ runs, checkpoints }: Services, ref: RunRef): Promise<UndoOutcome> {
  const { setup, undoing } = runs.get(ref)!
  const directory = keptDirectory(setup.location)
  const { pair } = undoing!
  try {
    const outcome = pair ? await checkpoints.restore(directory, pair) : { restored: 0, deleted: 0, left: [] }
    runs.note(ref, { type: 'undone', left: outcome.left })
    return outcome
  } catch (error) {
    const code = await checkpoints.restore(directory, { before: pair!.after, after: pair!.before }).then(
      () => 'undo-failed' as const,
      () => 'undo-incomplete' as const,
    )
    runs.note(ref, { type: 'undo-dropped' })
    throw new Refusal(code, { detail: failureOf(error).detail })
  }
}
