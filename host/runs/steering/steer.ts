/** What every request that changes a run begins and ends with. */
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
  /** A file that the migration could not read. Any plan may have a run there. */
  unmigrated: Failure | null
}

/** The run as it stands now, and stored, so that it can be changed. */
export async function runToChange(services: SteeringServices, ref: RunRef): Promise<Run> {
  refuseIf(services.runs.damageOf(ref))
  const run = await findRun(services, ref, true)
  // A plan's very first attempt is retried from its dialog.
  if (ref.number === 0 && !isStarted(run)) throw new Refusal('run-not-found')
  if (run.forgotten) refuseIf(services.unmigrated)
  return refreshed(services, run)
}

/** Lets `decide` alone decide about the run. It resolves once the run has taken the steps that follow from that. */
export async function steer(
  services: SteeringServices,
  ref: RunRef,
  decide: (run: Run, lock: PlanLock) => Promise<unknown>,
): Promise<void> {
  const { engine } = services
  await engine.withLock(ref, async lock => decide(await runToChange(services, ref), lock))
  await engine.caughtUp(ref)
}
