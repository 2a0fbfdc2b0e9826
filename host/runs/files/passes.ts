/** Finds out whether the files are still those that a run's checks passed on. */
import { existsSync } from 'node:fs'
import type { Action } from '../../dsh/port.ts'
import { currentAttempts, gapIn, isAtWork, isComparable } from '../model/attempts.ts'
import { passesOf } from '../model/check-record.ts'
import type { Attempt, Run } from '../model/run.ts'
import { writesIn } from './authorship.ts'
import type { FileServices } from './services.ts'

/** Lists the checkouts of an attempt's passes, as far as they can be compared. */
function checkoutsOfPasses(attempt: Attempt): string[] {
  const passes = gapIn(attempt) ? [] : passesOf(attempt)
  return passes.flatMap(pass => (pass.files?.fingerprint === undefined ? [] : pass.files.directory))
}

/** Files that cannot be seen are not known to be the same. */
async function fingerprintOf({ dsh, checkpoints }: FileServices, directory: string): Promise<string | null> {
  if (!existsSync(directory)) return null
  try {
    return (await checkpoints.fingerprint(directory)).fingerprint
  } catch (error) {
    dsh.warn(`could not compare the files in ${directory} with those that were checked: ${String(error)}`)
    return null
  }
}

/** Tells the run which of its passes hold. Returns the run as it is then, and never rejects. */
export async function withPassesCompared(services: FileServices, run: Run): Promise<Run> {
  const { runs, engine, preferences } = services
  const current = currentAttempts(run)
  const isOn = preferences.settings().checkpoints
  if (!isOn) for (const { sessionId } of current) engine.dispatch(run.ref, { type: 'not-compared', sessionId })
  for (const directory of isOn ? new Set(current.flatMap(checkoutsOfPasses)) : []) {
    const fingerprint = await fingerprintOf(services, directory)
    for (const { sessionId, check, finalCheck } of current) {
      // A check that has ended meanwhile is newer than this fingerprint.
      const now = currentAttempts(runs.get(run.ref) ?? run).find(attempt => attempt.sessionId === sessionId)
      if (now?.check?.last.at === check?.last.at && now?.finalCheck?.last.at === finalCheck?.last.at)
        engine.dispatch(run.ref, { type: 'compared', sessionId, directory, fingerprint })
    }
  }
  return runs.get(run.ref) ?? run
}

/**
 * Compares a resting run's passes for a page. A checkout's first checkpoint reads every file, so the page does not wait
 * for that one, and hears of the result as news.
 */
export async function withPassesShown(services: FileServices, run: Run): Promise<Run> {
  if (run.attempts.some(isAtWork) || run.endedAt !== undefined) return run
  const compared = withPassesCompared(services, run)
  const directories = currentAttempts(run).flatMap(checkoutsOfPasses)
  const isQuick = directories.every(directory => services.checkpoints.sizeOf(directory) !== undefined)
  return isQuick || !services.preferences.settings().checkpoints ? compared : run
}

/** Where the files cannot be compared, any session's command or edit there counts as a change. */
export function outdatePasses({ runs, engine, preferences }: FileServices, action: Action): void {
  const isOn = preferences.settings().checkpoints
  for (const run of runs.list()) {
    for (const attempt of currentAttempts(run)) {
      const { sessionId } = attempt
      const uncompared = passesOf(attempt).filter(pass => !pass.changed && !(isOn && isComparable(attempt, pass)))
      for (const directory of uncompared.flatMap(({ files }) => files?.directory ?? []))
        if (writesIn(directory, action))
          engine.dispatch(run.ref, { type: 'compared', sessionId, directory, fingerprint: null })
    }
  }
}
