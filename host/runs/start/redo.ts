/** Starts a phase or a plan again, after undoing what it did before. */
import type { Execution, Slot } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import type { Services } from '../../services.ts'
import { requireStartable } from './obstacles.ts'
import { draftFor, type Grounds, startAttempt, type Wishes } from './attempt.ts'
import { asIfUndone, undo } from '../files/prepare-undo.ts'
import { attemptsFrom } from '../model/undo-offers.ts'

/** The grounds of a start as its undo would leave them. `from` is the first phase to undo in the run before. */
export function afterUndo({ run, earlier }: Grounds, { position }: Slot, from: number = 0): Grounds {
  return earlier ? { run, earlier: asIfUndone(earlier, from) } : { run: asIfUndone(run!, position) }
}

/** Whatever would refuse the start does so before a file is touched. Call it with the plan's lock. */
export async function undoAndStart(
  services: Services,
  planner: Session,
  grounds: Grounds,
  wishes: Wishes,
): Promise<Execution> {
  const { runs } = services
  const { slot, shown } = wishes
  const assumed = afterUndo(grounds, slot, wishes.undo!.position)
  const { run, order, digest } = await draftFor(services, assumed, wishes, shown?.at ?? Date.now())
  if (shown && shown.digest !== digest) throw new Refusal('preview-changed')
  await requireStartable(services, planner, run, order.model)

  const before = grounds.earlier ?? grounds.run!
  const position = grounds.earlier ? (wishes.undo!.position ?? 0) : slot.position
  // After a start that failed, the same request finds the undo done.
  if (attemptsFrom(before, position).length > 0) await undo(services, before, position, wishes.undo!)
  const undone = runs.get(before.ref)
  if (grounds.earlier) return startAttempt(services, planner, { ...grounds, earlier: undone }, wishes)
  const execution = await startAttempt(services, planner, { run: undone }, wishes)
  // The undo switched it off, so that nothing would start in between.
  if (before.automatic === 'on') runs.note(before.ref, { type: 'switched', on: true })
  return execution
}
