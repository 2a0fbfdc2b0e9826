/** This file works out what would keep an attempt from starting, found out before anything is stopped or created. */
import { type Failure, LIMITS, type ModelChoice } from '../../contract.ts'
import { orRefuse, Refusal, refuseIf } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import { requireDivision } from '../../plan/phases/division.ts'
import { requireDirectory, requireFits, requireModel, requirePreset } from '../../session/requirements.ts'
import type { RunServices } from '../engine/services.ts'
import { isStarted } from '../model/attempts.ts'
import { phaseCount, type Run, takesReports } from '../model/run.ts'

type Needs = Pick<RunServices, 'dsh' | 'runs'>

export function obstacleToPhases({ dsh, runs }: Needs): Failure | null {
  const gap = dsh.unavailable().find(({ feature }) => feature === 'phases')
  return gap ? { code: 'unsupported-host', detail: gap.missing } : runs.damage
}

/** Refuses what would keep the run from starting on any model. */
export async function requireSetup(services: Needs, planner: Session, run: Run): Promise<void> {
  const { ref, plan, setup } = run
  const { location, preset, division, strongerModel } = setup
  requireFits(plan, LIMITS.planChars, 'plan-too-large')
  if (takesReports(run, phaseCount(run) - 1)) refuseIf(obstacleToPhases(services))
  refuseIf(services.runs.damageOf(ref))
  requireDivision(division)
  const directories = [...new Set([location.directory, location.project])]
  await Promise.all([requirePreset(services.dsh, preset), ...directories.map(requireDirectory)])
  // Losing the stronger model later on is no reason to hold up phases that may never need it.
  if (strongerModel && !isStarted(run)) await requireExecutor(services, planner, run, strongerModel)
}

async function requireExecutor({ dsh }: Needs, planner: Session, { setup }: Run, model: ModelChoice): Promise<void> {
  const { takesImages } = await requireModel(dsh, model, await planner.model())
  if (setup.images.length > 0 && !takesImages) throw new Refusal('images-unsupported')
}

export async function requireStartable(services: Needs, planner: Session, run: Run, model: ModelChoice): Promise<void> {
  const { dsh } = services
  const { images } = run.setup
  await Promise.all([requireExecutor(services, planner, run, model), requireSetup(services, planner, run)])
  await orRefuse('image-unreadable', () => Promise.all(images.map(async image => void (await dsh.readImage(image)))))
}
