/** Looks at the file in which a run's plan is kept. */
import { join } from 'node:path'
import type { ErrorCode } from '../../contract.ts'
import { failureOf } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import { readPlanAt } from '../../revision/plan-file.ts'
import type { RunServices } from '../engine/services.ts'
import { isNews } from '../model/differences.ts'
import { isAllDone } from '../model/due-checks.ts'
import { isInTransit } from '../model/offers.ts'
import { isOver, type Run, watchesFile } from '../model/run.ts'
import { dueSlot } from '../model/slots.ts'
import { statusOf } from '../model/status.ts'
import type { FileReading } from '../model/versions.ts'

/** These errors mean that there is no plan at the path any more, which does not hold the run up. */
const GONE = new Set<ErrorCode>(['file-missing', 'file-is-folder', 'file-outside', 'file-empty'])

export async function readFileOf(planner: Session, { setup }: Run): Promise<FileReading | undefined> {
  try {
    return { plan: (await readPlanAt(planner, join(setup.location.directory, setup.planFile!))).plan }
  } catch (error) {
    const { code } = failureOf(error)
    return GONE.has(code) ? undefined : { failure: { code, detail: setup.planFile } }
  }
}

/**
 * Records the plan's file in a run that is about to begin. The user chose the run's plan over whatever the file says.
 */
export async function knowingFile(planner: Session, run: Run): Promise<Run> {
  const file = watchesFile(run) ? await readFileOf(planner, run) : undefined
  return file && !('plan' in file && file.plan === run.plan) ? { ...run, knownFile: file } : run
}

const isBetweenPhases = (run: Run): boolean =>
  (dueSlot(run) !== null || (isAllDone(run) && !isOver(run))) && !isInTransit(statusOf(run))

/** Tells the run whether the file has changed, if a phase is about to start or the run to finish. */
export async function lookAtFile({ dsh, runs, engine }: RunServices, run: Run): Promise<void> {
  if (!watchesFile(run) || !isBetweenPhases(run)) return
  const planner = await dsh.open(run.ref.sessionId)
  const file = planner && (await readFileOf(planner, run))
  // The user may have answered during the reading.
  const now = runs.get(run.ref)
  if (now && isBetweenPhases(now))
    engine.dispatch(run.ref, { type: 'file-read', changed: file && isNews(now, file) ? file : undefined })
}

/** This is the step that finishes a run whose plan is in a file. */
export async function finishUnlessFileChanged(services: RunServices, run: Run): Promise<void> {
  const { runs, engine } = services
  await lookAtFile(services, run)
  const now = runs.get(run.ref)
  if (now && statusOf(now).reason === 'finishing') engine.dispatch(run.ref, { type: 'file-settled' })
}
