/** Reads attempts' checkpoints. */
import { gapOf, Unkept } from '../../checkpoints/unkept.ts'
import type { CheckpointGap } from '../../contract.ts'
import { gapIn } from '../model/attempts.ts'
import { baseOf, byCheckout, checkoutOf, seenFrom } from '../model/checkouts.ts'
import type { Attempt, Run } from '../model/run.ts'
import type { PlacedPair, Span } from '../model/spans.ts'
import { awaitsFolder, isMisplaced } from '../observation/locate.ts'
import type { FileServices } from './services.ts'
import { searched } from './unwatched.ts'

/**
 * Returns the spans of these attempts, oldest first, and the gaps where work has no checkpoints. Work that is under way
 * counts up to now, and work that was undone does not count.
 */
export async function spansOf(
  services: FileServices,
  run: Run,
  attempts: Attempt[],
): Promise<{ spans: Span[]; gaps: CheckpointGap[] }> {
  const { checkpoints } = services
  const spans: Span[] = []
  const gaps: CheckpointGap[] = []
  const inForce = attempts.filter(({ undone }) => !undone)
  for (const attempt of await Promise.all(inForce.map(each => searched(services, run, each)))) {
    const gap = gapIn(attempt)
    if (gap) gaps.push(gap)
    const { spans: closed = [], open } = attempt.checkpoints ?? {}
    spans.push(...closed)
    if (!open) continue
    try {
      if (awaitsFolder(run, open)) throw new Unkept({ reason: 'folder-away', detail: checkoutOf(run, open) })
      spans.push({ ...open, after: await checkpoints.take(checkoutOf(run, open), open.before), to: Date.now() })
    } catch (error) {
      gaps.push(gapOf(error))
    }
  }
  if (spans.some(span => isMisplaced(run, span))) return { spans: [], gaps: [{ reason: 'not-taken' }] }
  return { spans: spans.sort((a, b) => a.from - b.from), gaps }
}

/** Returns what the last checkpoint of each checkout leaves out, by paths from the run's base. */
export async function unseenIn(
  { checkpoints }: Pick<FileServices, 'checkpoints'>,
  run: Run,
  pairs: PlacedPair[],
): Promise<{ paths: string[]; submodules: string[]; gap?: CheckpointGap }> {
  const base = baseOf(run)
  const all = await Promise.all(
    byCheckout(run, pairs).map(async ([directory, own]) => {
      const { paths, submodules, gap } = await checkpoints.reader.unseen(directory, own)
      const shown = (path: string): string => seenFrom(base, directory, path)
      return { paths: paths.map(shown), submodules: submodules.map(shown), gap }
    }),
  )
  return {
    paths: [...new Set(all.flatMap(({ paths }) => paths))],
    submodules: all.at(-1)?.submodules ?? [],
    gap: all.find(({ gap }) => gap)?.gap,
  }
}
