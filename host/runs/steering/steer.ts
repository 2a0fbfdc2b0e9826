/** Every request that changes a run goes through here, to get the lock and the run as it is now. */
import type { Failure, RunRef } from '../../contract.ts'
import { Refusal, refuseIf } from '../../contract/refusal.ts'
import { findRun } from '../adoption/find.ts'
import type { AdoptionServices } from '../adoption/services.ts'
import type { PlanLock } from '../engine/engine.ts'
import { isStarted } from '../model/attempts.ts'
import type { Run } from '../model/run.ts'
import { refreshed } from '../observation/refresh.ts'
import type { StartServices } from '../start/services.ts'

export interface SteeringServices extends StartServices, Omit<AdoptionServices, 'watching'> {
  /** The migration could not read a file, in which any plan may have a run. */
  unmigrated: Failure | null
}

/** Returns the run as it is now. It is stored if it was not, so that it can be changed. */
export async function runToChange(services: SteeringServices, ref: RunRef): Promise<Run> {
  refuseIf(services.runs.damageOf(ref))
  const run = await findRun(services, ref, true)
  // A plan's very first attempt is retried from its dialog.
  if (ref.number === 0 && !isStarted(run)) throw new Refusal('run-not-found')
  if (run.forgotten) refuseIf(services.unmigrated)
  return refreshed(services, run)
}

/**
 * Calls `decide` under the plan's lock, and resolves once the run has taken the steps that follow from the decision.
 */
export async function steer(
  services: SteeringServices,
  ref: RunRef,
  decide: (run: Run, lock: PlanLock) => Promise<unknown>,
): Promise<void> {
  const { engine } = services
  await engine.withLock(ref, async lock => decide(await runToChange(services, ref), lock))
  await engine.caughtUp(ref)
}
