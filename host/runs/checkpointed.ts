/** Reads attempts' checkpoints. */
import { gapOf } from '../checkpoints/unkept.ts'
import type { CheckpointGap } from '../contract.ts'
import type { Services } from '../execution/services.ts'
import type { Attempt, Run } from './run.ts'
import { keptDirectory, type Span } from './spans.ts'
import { gapIn } from './undo-offers.ts'
import { searched } from './unwatched.ts'

/**
 * The work of these attempts for `checkpoints.compare`, oldest first, or why one of them has no checkpoints. Work that
 * is under way counts up to now, and work that was undone not at all.
 */
export async function spansOf(
  services: Services,
  run: Run,
  attempts: Attempt[],
): Promise<{ directory: string; spans: Span[] } | { gap: CheckpointGap }> {
  const { checkpoints } = services
  const directory = keptDirectory(run.setup.location)
  const spans: Span[] = []
  const inForce = attempts.filter(({ undone }) => !undone)
  for (const attempt of await Promise.all(inForce.map(each => searched(services, run, each)))) {
    const gap = gapIn(attempt)
    if (gap) return { gap }
    const { spans: closed, open } = attempt.checkpoints!
    spans.push(...closed)
    try {
      if (open) spans.push({ ...open, after: await checkpoints.take(directory, open.before), to: Date.now() })
    } catch (error) {
      return { gap: gapOf(error) }
    }
  }
  return { directory, spans: spans.sort((a, b) => a.from - b.from) }
}
