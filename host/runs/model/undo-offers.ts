/** This file works out which of a run's phases can be undone or run again. */
import type { CheckpointGap, UndoOffers } from '../../contract.ts'
import {
  attemptsFrom,
  currentAttempts,
  gapIn,
  hasArrived,
  isAtWork,
  isDone,
  isSetAside,
  pendingOf,
} from './attempts.ts'
import { limitBarsStart } from './bounds.ts'
import { madeCommits } from './commits.ts'
import { isInTransit, isLatest } from './offers.ts'
import { isPhased, phaseCount, type Run, takesReports } from './run.ts'
import { nextSlot } from './slots.ts'
import type { Undo } from './spans.ts'
import { statusOf } from './status.ts'

/**
 * Tells whether a gap rules an undo out. A checkpoint that merely failed does not, since the checkpoints before it
 * still serve.
 */
export const barsUndo = ({ reason }: CheckpointGap): boolean =>
  ['off', 'not-taken', 'cleared', 'dropped'].includes(reason)

/** Lists the undos that wrote files, oldest first. */
export const keptUndos = ({ pastUndos = [], undos = [] }: Run): Undo[] =>
  [...pastUndos, ...undos].filter(({ pairs, damaged }) => pairs.length > 0 || damaged).sort((a, b) => a.at - b.at)

/**
 * Lists the undos of work that is still in git, since it had been committed. Work that was undone with it counts too,
 * since it may have been reinstated and then undone by itself.
 */
export function undosOfCommitted(run: Run): Undo[] {
  const concerned = new Set(madeCommits(run).flatMap(({ sessionIds }) => sessionIds))
  const undos: Undo[] = []
  for (const undo of keptUndos(run)) {
    if (!undo.sessionIds.some(id => concerned.has(id))) continue
    for (const id of undo.sessionIds) concerned.add(id)
    undos.push(undo)
  }
  return undos
}

/** Returns the undo whose files this one brings back. */
export const sourceOf = (run: Run, { removedAt }: Undo): Undo | undefined =>
  keptUndos(run).find(({ at }) => at === removedAt)

function kindOf({ restoresTests, bringsBack, reinstates, takesBack }: Undo): UndoOffers['kept'][number]['kind'] {
  if (restoresTests) return 'restore-tests'
  if (takesBack !== undefined) return 'file'
  if (bringsBack) return 'bring-back'
  return reinstates ? 'reinstate' : 'undo'
}

/** `later` is the plan's next run. */
export function undoOffersOf(run: Run, later?: Run, damaged: boolean = false): UndoOffers {
  const isFree = !damaged && !isInTransit(statusOf(run)) && !run.attempts.some(isAtWork)
  const goesOn = isLatest(later) && run.endedAt === undefined && !limitBarsStart(run)
  const canRedo = isFree && goesOn && isPhased(run)
  const current = currentAttempts(run)
  const phases = Array.from({ length: phaseCount(run) }, (_, position) => {
    const own = run.attempts.filter(attempt => hasArrived(attempt) && attempt.position === position)
    const gaps = attemptsFrom(run, position).flatMap(attempt => gapIn(attempt) ?? [])
    const hasSpans = own.some(({ undone, checkpoints }) => !undone && checkpoints?.spans.length)
    const isKept = gaps.length === 0 || (hasSpans && !gaps.some(barsUndo))
    const isReached = position < current.length && current.slice(0, position).every(isDone)
    // Beside a stalled hand-off of this very phase, its redo is Retry.
    const isPending = pendingOf(run)?.position === position
    return {
      undo: isFree && isKept && own.some(({ undone }) => !undone),
      redo: canRedo && takesReports(run, position) && isReached && !isPending ? nextSlot(run, position) : null,
      gap: gaps[0] ?? null,
      undone: own.at(-1)?.undone === true,
    }
  })
  const last = isFree ? run.undos?.at(-1) : undefined
  return {
    phases,
    reinstate: last ? { position: last.position, at: last.at, repositories: last.repositories } : null,
    kept: keptUndos(run).map(undo => ({
      at: undo.at,
      position: undo.position,
      kind: kindOf(undo),
      path: undo.takesBack,
    })),
    failure: run.lastUndo && 'failure' in run.lastUndo ? run.lastUndo.failure : null,
    notBroughtBack: run.attempts.flatMap(attempt => (isSetAside(attempt) ? [] : (attempt.leftAlone ?? []))),
  }
}
