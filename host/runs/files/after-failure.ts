/** Reads what a phase did to its tests after a failed check, which its changes as a whole need not show. */
import { currentAttempts, gapIn } from '../model/attempts.ts'
import { baseOf, seenFrom } from '../model/checkouts.ts'
import type { Run } from '../model/run.ts'
import { lateChangesOf } from '../model/tests-record.ts'
import type { KeptChange } from './compared.ts'
import type { FileServices } from './services.ts'

export async function changesAfterFailure(
  { checkpoints }: FileServices,
  run: Run,
  position: number,
): Promise<KeptChange[]> {
  const attempt = currentAttempts(run)[position]
  if (!attempt || gapIn(attempt)) return []
  const kept: KeptChange[] = []
  for (const { path, directory, before, after } of lateChangesOf(attempt.tests)) {
    const shown = (own: string): string => seenFrom(baseOf(run), directory, own)
    const changes = await checkpoints.reader.compare(directory, [{ before, after }])
    const change = changes.find(one => shown(one.path) === path)
    if (change) kept.push({ ...change, directory, path, oldPath: change.oldPath && shown(change.oldPath) })
  }
  return kept
}
