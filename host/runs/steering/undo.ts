/** The user takes back what phases did to the files, or takes that back in turn. */
import type { RunRef, UndoConsent, UndoOutcome } from '../../contract.ts'
import { Refusal, refuseIf } from '../../contract/refusal.ts'
import type { PlanLock } from '../engine/engine.ts'
import { prepareUndo, type UndoTarget } from '../files/prepare-undo.ts'
import type { FileServices } from '../files/services.ts'
import type { Redo, Run } from '../model/run.ts'
import type { Undo } from '../model/spans.ts'
import { runToChange, type SteeringServices } from './steer.ts'

/** Puts the undo on record, and resolves once the run has carried it out. With a `redo`, its phase starts again too. */
export async function carryOut(
  { runs, engine }: FileServices,
  lock: PlanLock,
  { ref }: Run,
  ordered: Undo,
  redo?: Omit<Redo, 'isDue'>,
): Promise<void> {
  await engine.dispatch(ref, { type: 'undo-ordered', undo: ordered, redo }, lock)
  await engine.advance(ref, lock).catch((error: unknown) => {
    // Once what was asked for is done, a later step that fails is the run's to show and to try again.
    const after = runs.get(ref)
    if (after?.undoing || after?.redo) throw error
  })
  const { undoing, redo: unstarted, lastUndo } = runs.get(ref)!
  // A step is left over only while the plugin is unloading.
  if (undoing || unstarted) throw new Refusal('interrupted')
  if (lastUndo && 'failure' in lastUndo) refuseIf(lastUndo.failure)
}

export function takeBack(
  services: SteeringServices,
  ref: RunRef,
  target: UndoTarget,
  consent: UndoConsent,
): Promise<UndoOutcome> {
  return services.engine.withLock(ref, async lock => {
    const run = await runToChange(services, ref)
    await carryOut(services, lock, run, await prepareUndo(services, run, target, consent))
    return (services.runs.get(ref)!.lastUndo as { outcome: UndoOutcome }).outcome
  })
}
