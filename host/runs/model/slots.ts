/** A slot names one attempt before it exists, so that asking for it twice starts it once. */
import type { RunRef, Slot } from '../../contract.ts'
import { currentAttempts, hasArrived, isDone, pendingOf } from './attempts.ts'
import { type Attempt, isOver, phaseCount, type Run, takesReports } from './run.ts'

export const sameRun = (a: RunRef, b: RunRef): boolean =>
  a.sessionId === b.sessionId && a.planSeq === b.planSeq && a.number === b.number

export const sameSlot = (a: Slot | null | undefined, b: Slot): boolean =>
  a != null && sameRun(a.run, b.run) && a.position === b.position && a.attempt === b.attempt

export const slotOf = ({ ref }: Run, { position, number }: Attempt): Slot => ({ run: ref, position, attempt: number })

/** Returns the slot of a phase's next attempt. */
export function nextSlot({ ref, attempts }: Run, position: number): Slot {
  const last = attempts.findLast(attempt => hasArrived(attempt) && attempt.position === position)
  return { run: ref, position, attempt: last ? last.number + 1 : 0 }
}

/**
 * The next phase is due once all before it are done. A run without reports has no next phase: once undone, it can only
 * be run again.
 */
export function dueSlot(run: Run): Slot | null {
  const current = currentAttempts(run)
  const isDue = current.every(isDone) && current.length < phaseCount(run) && takesReports(run, current.length)
  return isDue && !isOver(run) && !pendingOf(run) ? nextSlot(run, current.length) : null
}
