/**
 * This file says how comments on a run's changes become a phase of fixes. Such a phase follows the plan's own, and
 * leaves the plan's text as it is, so that its file still matches and a provider's cache still serves it.
 */
import type { LineComment } from '../../contract.ts'
import { retired } from './apply-undo.ts'
import { hasArrived, pendingOf } from './attempts.ts'
import { hasFixes, phaseCount, type Run } from './run.ts'
import type { Fixes } from './versions.ts'

export function withComment(run: Run, comment: LineComment): Run {
  const { comments = [] } = run
  const at = comments.findIndex(({ id }) => id === comment.id)
  const kept = comment.text.trim() === '' ? [] : [comment]
  return { ...run, comments: at < 0 ? [...comments, ...kept] : comments.toSpliced(at, 1, ...kept) }
}

/** Adds the phase. Its comments count as sent from then on. */
export function withFixes(run: Run, fixes: Fixes): Run {
  const unsent = run.comments?.filter(({ id }) => !fixes.comments.some(sent => sent.id === id))
  return { ...run, fixes: [...(run.fixes ?? []), fixes], comments: unsent, finished: false }
}

/** Returns the position of the last phase of fixes, if nothing that it did is left. */
export function withdrawableIn(run: Run): number | undefined {
  const position = phaseCount(run) - 1
  const hasWork = run.attempts.some(attempt => attempt.position === position && hasArrived(attempt) && !attempt.undone)
  return hasFixes(run) && !hasWork && !pendingOf(run) ? position : undefined
}

/** The undos can no longer be undone, since that would bring back the work of a phase that is gone. */
export function withoutLastFixes(run: Run): Run {
  const { fixes = [], comments = [] } = run
  const returned = fixes.at(-1)!.comments.filter(({ id }) => !comments.some(unsent => unsent.id === id))
  return {
    ...retired(run, run.undos),
    fixes: fixes.slice(0, -1),
    comments: [...returned, ...comments],
    undos: undefined,
    lastUndo: undefined,
    redo: undefined,
  }
}
