/** Looks at the file in which a run's plan is kept. */
import { join } from 'node:path'
import type { ErrorCode } from '../../contract.ts'
import { failureOf } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import type { Services } from '../../services.ts'
import { readPlanAt } from '../../revision/plan-file.ts'
import { isNews } from '../model/differences.ts'
import { isBetweenPhases, type Run } from '../model/run.ts'
import type { FileReading } from '../model/versions.ts'

/** There is no plan at the path any more, which stops nothing. */
const GONE = new Set<ErrorCode>(['file-missing', 'file-is-folder', 'file-outside', 'file-empty'])

const isWatched = ({ setup }: Run): boolean => setup.planFile !== undefined && setup.division !== undefined

async function read(planner: Session, { setup }: Run): Promise<FileReading | undefined> {
  try {
    return { plan: (await readPlanAt(planner, join(setup.location.directory, setup.planFile!))).plan }
  } catch (error) {
    const { code } = failureOf(error)
    return GONE.has(code) ? undefined : { failure: { code, detail: setup.planFile } }
  }
}

/** For a run that is about to begin. The user chose its plan over whatever else the file says now. */
export async function knowingFile(planner: Session, run: Run): Promise<Run> {
  const file = isWatched(run) ? await read(planner, run) : undefined
  return file && !('plan' in file && file.plan === run.plan) ? { ...run, knownFile: file } : run
}

/** Notes whether the file has changed, if a phase is about to start. Returns whether that was news. */
export async function lookAtFile({ dsh, runs }: Services, run: Run): Promise<boolean> {
  if (!isWatched(run) || !isBetweenPhases(run)) return false
  const planner = await dsh.open(run.ref.sessionId)
  const file = planner && (await read(planner, run))
  // The user may have answered during the reading.
  const now = runs.get(run.ref)
  if (!now || !isBetweenPhases(now)) return false
  return runs.note(run.ref, { type: 'file-read', changed: file && isNews(now, file) ? file : undefined })
}
