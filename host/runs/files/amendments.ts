/** Counts what an undo of single files wrote as part of the phase's work, so that the two changes cancel out. */
import type { Checkpoints } from '../../checkpoints/store.ts'
import { baseOf, checkoutOf, seenFrom } from '../model/checkouts.ts'
import type { Run } from '../model/run.ts'
import type { PlacedPair, Span } from '../model/spans.ts'

/**
 * An undo's pairs hold only its own files, and a span needs whole checkpoints. These are made from the files as the
 * undo left them, so that the result is the same after a crash. `left` are the files that it did not write.
 */
export async function amendmentsOf(
  checkpoints: Checkpoints,
  run: Run,
  pairs: PlacedPair[],
  left: string[],
): Promise<Span[]> {
  const { reader } = checkpoints
  const spans: Span[] = []
  for (const pair of pairs) {
    const directory = checkoutOf(run, pair)
    const edited = await reader.edited(directory, pair)
    const written = edited.filter(path => !left.includes(seenFrom(baseOf(run), directory, path)))
    const now = await checkpoints.take(directory)
    const withFilesOf = (side: string): Promise<string> =>
      reader.between(directory, { before: now, after: side }, written)
    const [before, after, at] = [await withFilesOf(pair.before), await withFilesOf(pair.after), Date.now()]
    if (before !== after) spans.push({ before, after, directory: pair.directory, from: at, to: at, hasEdits: true })
  }
  return spans
}
