/** Brings a run's record up to date before it is shown or changed. */
import { existsSync } from 'node:fs'
import type { RunServices } from '../engine/services.ts'
import type { Run } from '../model/run.ts'
import { statusOf } from '../model/status.ts'
import { otherPlacesOf } from '../model/workplace.ts'
import { observeAll } from './observe.ts'
import { lookAtFile } from './plan-file.ts'

/**
 * Returns the run after a look at the plan's file, at its worktrees, and at each session that may have changed unseen,
 * as before a restart. `awake` is a session that costs nothing to read.
 */
export async function refreshed(services: RunServices, run: Run, awake?: string): Promise<Run> {
  const { dsh, runs, engine } = services
  // A run that is not stored has only just been read.
  if (runs.get(run.ref)?.route !== run.route) return run
  const current = (): Run => runs.get(run.ref) ?? run
  await observeAll(dsh, current, event => engine.dispatch(run.ref, event), awake)
  await lookAtFile(services, current())
  const directories = otherPlacesOf(current()).filter(directory => !existsSync(directory))
  engine.dispatch(run.ref, { type: 'checkouts-gone', directories })
  return current()
}

/**
 * Refreshes a run for a page, after the search for a message that may have arrived. An undo that the run has given up
 * on is tried again, since the user may have brought its folder back.
 */
export async function toShow(services: RunServices, run: Run, sessionId?: string): Promise<Run> {
  // A checkpoint that was put off for its folder is tried again too.
  void services.engine.checkpointed(run.ref)
  const status = statusOf(run)
  if (status.reason === 'inspecting' || (status.state === 'undoing' && run.trouble?.retryAt === null))
    await services.engine.caughtUp(run.ref)
  return refreshed(services, run, sessionId)
}
