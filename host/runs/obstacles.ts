/** What would keep an attempt from starting, found out before anything is stopped or created. */
import { type Failure, LIMITS, type ModelChoice } from '../contract.ts'
import { orRefuse, Refusal } from '../contract/refusal.ts'
import type { Session } from '../dsh/port.ts'
import { checkDirectory, checkLength, checkModel, checkPreset } from '../execution/checks.ts'
import type { Services } from '../execution/services.ts'
import { checkDivision } from '../plan/runs/division.ts'
import type { Run } from './run.ts'

export function obstacleToPhases({ dsh, runs }: Services): Failure | null {
  const gap = dsh.unavailable().find(({ feature }) => feature === 'phases')
  return gap ? { code: 'unsupported-host', detail: gap.missing } : runs.damage
}

export function refuseIf(obstacle: Failure | null | undefined): void {
  if (obstacle) throw new Refusal(obstacle.code, obstacle)
}

/** Whatever the model. */
export async function checkSetup(
  services: Services,
  { ref, plan, setup: { location, preset, division } }: Run,
): Promise<void> {
  checkLength(plan, LIMITS.planChars, 'plan-too-large')
  refuseIf(division && obstacleToPhases(services))
  refuseIf(services.runs.damageOf(ref))
  checkDivision(division)
  const directories = [...new Set([location.directory, location.project])]
  await Promise.all([checkPreset(services.dsh, preset), ...directories.map(checkDirectory)])
}

export async function checkStart(services: Services, planner: Session, run: Run, model: ModelChoice): Promise<void> {
  const { dsh } = services
  const { images } = run.setup
  const [{ takesImages }] = await Promise.all([
    planner.model().then(current => checkModel(dsh, model, current)),
    checkSetup(services, run),
  ])
  if (images.length > 0 && !takesImages) throw new Refusal('images-unsupported')
  await orRefuse('image-unreadable', () => Promise.all(images.map(async image => void (await dsh.readImage(image)))))
}
