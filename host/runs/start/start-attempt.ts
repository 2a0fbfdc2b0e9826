/** Starts an attempt other than a plan's very first: at the user's click, or as a step. */
import { isDeepStrictEqual } from 'node:util'
import type { Execution, Slot } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import { openSession } from '../../session/subject.ts'
import type { PlanLock } from '../engine/engine.ts'
import { withPassesCompared } from '../files/passes.ts'
import { pendingOf } from '../model/attempts.ts'
import { checkOf, phaseCount, type Run } from '../model/run.ts'
import { nextStep, type Step } from '../model/steps.ts'
import { refreshed } from '../observation/refresh.ts'
import { draftAsShown, type Grounds, type Wishes } from './draft.ts'
import { handOff } from './handoff.ts'
import { requireStartable } from './obstacles.ts'
import type { StartServices } from './services.ts'

export async function startAttempt(
  services: StartServices,
  lock: PlanLock,
  planner: Session,
  grounds: Grounds,
  wishes: Wishes,
): Promise<Execution> {
  const pending = grounds.run && pendingOf(grounds.run)
  if (pending && pending.handoff.state !== 'stalled')
    throw new Refusal('delivery-uncertain', { sessionId: pending.sessionId, retryable: true })
  const { run, order } = await draftAsShown(services, grounds, wishes)
  const { position } = order
  const check = checkOf(run, position)
  // A new run, or a new phase of fixes, is stored whole with its first attempt.
  if (!grounds.earlier && position < phaseCount(grounds.run!) && check !== checkOf(grounds.run!, position)) {
    // A start that is refused must change nothing.
    await requireStartable(services, planner, run, order.model)
    await services.engine.dispatch(run.ref, { type: 'check-set', position, command: check ?? '' }, lock)
  }
  return handOff(services, lock, planner, run, order)
}

/** A hand-off that stalls is no failure of the step: it waits for Retry, and its phase says why. */
async function startAsStep(
  services: StartServices,
  lock: PlanLock,
  planner: Session,
  run: Run,
  wishes: Wishes,
): Promise<void> {
  await startAttempt(services, lock, planner, { run }, wishes).catch((error: unknown) => {
    if (!pendingOf(services.runs.get(run.ref)!)) throw error
  })
}

/** This is the step that starts the next phase, or the stronger model's attempt. */
export async function startByItself(
  services: StartServices,
  lock: PlanLock,
  run: Run,
  step: Extract<Step, { kind: 'start' }>,
): Promise<void> {
  const planner = await openSession(services.dsh, run.ref.sessionId)
  // An executor may have stirred, the switch been turned or a file changed, while the planner was opened.
  const current = await refreshed(services, await withPassesCompared(services, run))
  if (isDeepStrictEqual(nextStep(current), step)) await startAsStep(services, lock, planner, current, step)
}

/** This is the step that starts a phase again, now that its earlier work is undone. */
export async function redo(services: StartServices, lock: PlanLock, run: Run, slot: Slot): Promise<void> {
  const planner = await openSession(services.dsh, run.ref.sessionId)
  await startAsStep(services, lock, planner, services.runs.get(run.ref)!, { slot, shown: run.redo!.shown })
}
