/**
 * This file works out what an attempt starts with where the user chooses nothing. The tab shows this, and the start
 * sends it.
 */
import type { ModelChoice, Slot } from '../../contract.ts'
import { currentAttempts, hasArrived, isStronger, modelOf, pendingOf } from './attempts.ts'
import { type Attempt, checkOf, type Run } from './run.ts'
import { untickedIn } from './said.ts'
import { sameRun, sameSlot, slotOf } from './slots.ts'

export interface InheritedChoices {
  model: ModelChoice
  note: string
  /** This is the phase's check, or '' for none. */
  check: string
  unticked: string[] | undefined
}

/** Works out the choices for a slot of this run, or for the first slot of the plan's next run. */
export function inheritedChoices(run: Run, slot: Slot): InheritedChoices {
  const { setup, redo } = run
  const { position } = slot
  const arrived = run.attempts.filter(hasArrived)
  const check = checkOf(run, position) ?? ''
  const unticked = untickedIn(run)
  if (!sameRun(slot.run, run.ref)) return { model: inheritedModel(run, arrived), note: setup.note, check, unticked }

  const stalled = pendingOf(run)
  if (stalled && sameSlot(slotOf(run, stalled), slot))
    return { model: stalled.model ?? setup.model, note: stalled.note, check, unticked: stalled.unticked }
  if (redo?.position === position)
    return { model: redo.model, note: redo.note, check: redo.check ?? check, unticked: redo.unticked }

  // What was chosen for a later phase, before an undo or a redo went back, was not meant for this one.
  const before = arrived.filter(attempt => attempt.position <= position)
  const replaced = currentAttempts(run)[position]
  const model = (replaced && modelOf(replaced)) ?? inheritedModel(run, before)
  return { model, note: (before.at(-1) ?? setup).note, check, unticked }
}

function inheritedModel(run: Run, attempts: Attempt[]): ModelChoice {
  const leader = attempts.findLast(attempt => !isStronger(run, attempt))
  return (leader && modelOf(leader)) ?? run.setup.model
}
