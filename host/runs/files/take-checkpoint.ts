/** Takes the checkpoints that open and close a span of work. */
import { existsSync } from 'node:fs'
import { gapOf, Unkept } from '../../checkpoints/unkept.ts'
import type { Dsh } from '../../dsh/port.ts'
import { attemptIn } from '../model/attempts.ts'
import { checkoutsOf, keptDirectory } from '../model/checkouts.ts'
import type { CheckpointEvent } from '../model/events.ts'
import type { Run } from '../model/run.ts'
import type { CheckpointStep } from '../model/steps.ts'
import { awaitsFolder, checkoutAt } from './locate.ts'
import { prune } from './prune.ts'
import type { FileServices } from './services.ts'

/** An `Unkept` is a known reason, which the run shows. */
function warnIfUnforeseen(dsh: Pick<Dsh, 'warn'>, error: unknown): void {
  if (!(error instanceof Unkept)) dsh.warn(`could not take a checkpoint: ${String(error)}`)
}

export function checkpointFailure(dsh: Pick<Dsh, 'warn'>, sessionId: string, error: unknown): CheckpointEvent {
  warnIfUnforeseen(dsh, error)
  return { type: 'checkpoint-failed', sessionId, gap: gapOf(error), at: Date.now() }
}

async function open(
  { checkpoints, preferences }: FileServices,
  run: Run,
  { sessionId, directory }: CheckpointStep,
): Promise<CheckpointEvent> {
  if (!preferences.settings().checkpoints) throw new Unkept({ reason: 'off' })
  const before = await checkpoints.take(directory, undefined, checkoutsOf(run).includes(directory))
  return { type: 'checkpoint-opened', sessionId, before, directory, at: Date.now() }
}

async function close(
  services: FileServices,
  run: Run,
  { sessionId, directory, before }: Extract<CheckpointStep, { kind: 'close' }>,
): Promise<CheckpointEvent | undefined> {
  if (awaitsFolder(run, attemptIn(run, sessionId)!.checkpoints!.open!)) {
    // The span stays open for the folder's return, unless other work would then be counted into it.
    if (Object.values(run.acting ?? {}).some(Boolean)) throw new Error(`${directory} was missing`)
    return undefined
  }
  // When a worktree is removed, its session carries on in the main checkout.
  if (!existsSync(directory)) return { type: 'checkpoint-closed', sessionId, at: Date.now() }
  const isCrowded = await services.checkpoints.isCrowded(directory)
  const after = await services.checkpoints.take(directory, before)
  if (isCrowded) void prune(services, directory)
  return { type: 'checkpoint-closed', sessionId, after, at: Date.now() }
}

export function takeCheckpoint(
  services: FileServices,
  run: Run,
  step: CheckpointStep,
): Promise<CheckpointEvent | undefined> {
  const taking = step.kind === 'open' ? open(services, run, step) : close(services, run, step)
  return taking.catch((error: unknown) => checkpointFailure(services.dsh, step.sessionId, error))
}

/** A directory's first checkpoint reads every file, so it is taken while the user reads the plan. */
export async function prepareCheckpoints(
  { dsh, checkpoints, preferences }: FileServices,
  sessionId: string,
): Promise<void> {
  try {
    const session = preferences.settings().checkpoints ? await dsh.open(sessionId) : undefined
    if (session) await checkpoints.prepare(checkoutAt(session.location()) ?? keptDirectory(session.location()))
  } catch (error) {
    // The run's own checkpoint will fail for the same reason, and the run shows it then.
    warnIfUnforeseen(dsh, error)
  }
}
