/** This file says what a run keeps when it loses checkpoints that it still needs. */
import { leftUnclosed } from './apply-checkpoints.ts'
import { isAtWork } from './attempts.ts'
import type { Replacement } from './events.ts'
import { type Attempt, isOver, type Run } from './run.ts'
import type { AttemptCheckpoints, PlacedPair, Undo } from './spans.ts'
import { barsUndo } from './undo-offers.ts'

/** A run may lose its checkpoints to the limit on their space only while nothing is happening in it. */
export function isDroppable(run: Run): boolean {
  const isBusy = run.attempts.some(attempt => isAtWork(attempt) || attempt.checkpoints?.open)
  return isOver(run) && !run.undoing && !isBusy
}

/** The run's undos stay, since they hold the only copy of what they deleted or overwrote. */
export function afterDropping(run: Run): Run {
  function dropped(attempt: Attempt): Attempt {
    if (!attempt.checkpoints?.spans.length) return attempt
    return { ...attempt, checkpoints: { spans: [], gap: { reason: 'dropped' } } }
  }
  return isDroppable(run) ? { ...run, attempts: run.attempts.map(dropped) } : run
}

/** Puts what is left of each damaged pair in its place. The attempts whose work it held get a gap. */
export function afterDamage(run: Run, replacements: Replacement[], at: number): Run {
  const replacementOf = ({ before, after }: PlacedPair): Replacement | undefined =>
    replacements.find(({ pair }) => pair.before === before && pair.after === after)
  function remains<T extends PlacedPair>(pair: T): T[] {
    const found = replacementOf(pair)
    if (!found) return [pair]
    return found.remains ? [{ ...pair, ...found.remains }] : []
  }
  const inUndo = <T extends Undo>(undo: T): T =>
    undo.pairs.some(replacementOf) ? { ...undo, pairs: undo.pairs.flatMap(remains), damaged: true } : undo

  function inTests(attempt: Attempt): Attempt {
    const { tests } = attempt
    if (!tests?.afterFailure) return attempt
    return { ...attempt, tests: { ...tests, afterFailure: tests.afterFailure.flatMap(remains) } }
  }

  function inAttempt(attempt: Attempt): Attempt {
    if (!attempt.checkpoints) return attempt
    const { spans, open, gap }: AttemptCheckpoints = attempt.checkpoints
    const all = open ? [...spans, leftUnclosed(open, at)] : spans
    if (!all.some(replacementOf)) return attempt
    const checkpoints: AttemptCheckpoints = {
      spans: all.flatMap(remains),
      gap: gap && barsUndo(gap) ? gap : { reason: 'damaged' },
    }
    return { ...attempt, checkpoints }
  }

  const after = {
    ...run,
    attempts: run.attempts.map(inTests).map(inAttempt),
    undos: run.undos?.map(inUndo),
    pastUndos: run.pastUndos?.map(inUndo),
  }
  if (!run.undoing) return after
  const undoing = inUndo(run.undoing)
  if (undoing.pairs.length === run.undoing.pairs.length) return { ...after, undoing }
  // Such an undo can be neither finished nor reversed, and must not keep the run waiting for that.
  return { ...after, undoing: undefined, redo: undefined, lastUndo: { failure: { code: 'undo-damaged' } } }
}
