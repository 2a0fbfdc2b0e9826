/** Runs a check in an attempt's session, and tells its run how it ended and on which files. */
import { begun, execute } from '../../checks/execute.ts'
import { type CheckResult, hasFailed, joinChecks, type RunRef } from '../../contract.ts'
import type { Session } from '../../dsh/port.ts'
import { runKey } from '../engine/store.ts'
import { writesIn } from '../files/authorship.ts'
import { beginAction, currentCheckout } from '../files/tracking.ts'
import { attemptIn, gapIn } from '../model/attempts.ts'
import type { CheckedFiles, Occasion } from '../model/check-record.ts'
import type { TestsRecord } from '../model/tests-record.ts'
import type { ExecutorServices } from './services.ts'

interface CheckOrder extends Omit<Occasion, 'files'> {
  command: string
  /** This is the signal of the turn in which the executor reported. */
  signal?: AbortSignal
}

interface Ending {
  result: CheckResult
  files?: CheckedFiles
  failedAt?: TestsRecord['failedAt']
}

interface Look {
  directory: string
  taken?: { checkpoint: string; fingerprint: string }
}

/** Takes a checkpoint of the session's files, if its attempt has any. */
async function lookAt({ dsh, runs, checkpoints }: ExecutorServices, ref: RunRef, session: Session): Promise<Look> {
  const run = runs.get(ref)
  const attempt = run && attemptIn(run, session.id)
  if (!run || !attempt) return { directory: session.location().directory }
  const directory = currentCheckout(run, session)
  const failed = (error: unknown): undefined => void dsh.warn(`could not look at the checked files: ${String(error)}`)
  return { directory, taken: gapIn(attempt) ? undefined : await checkpoints.fingerprint(directory).catch(failed) }
}

/**
 * A check may write files of its own, so it speaks for the files as it leaves them. But if anybody else was at work
 * there meanwhile, it speaks only for those that it began with. Without a fingerprint those cannot be known again, so
 * it then speaks for none.
 */
async function check(
  services: ExecutorServices,
  ref: RunRef,
  session: Session,
  command: string,
  signal: AbortSignal,
): Promise<Ending> {
  const { dsh, actions, preferences } = services
  const recording = `check/${runKey(ref)}/${session.id}`
  actions.record(recording)
  const action = { directory: session.location().directory }
  const endAction = await beginAction(services, session, action, signal)
  const before = await lookAt(services, ref, session)
  const timeoutMs = preferences.settings().checkMinutes * 60_000
  const result = await execute(dsh, session, command, { owner: runKey(ref), timeoutMs, signal })
  await endAction()
  const after = await lookAt(services, ref, session)
  // The check itself is one of these.
  const writers = actions.recorded(recording)!.filter(one => writesIn(after.directory, one))
  actions.forget(recording)

  const { directory, taken } = writers.length > 1 ? before : after
  const files = taken || writers.length <= 1 ? { directory, fingerprint: taken?.fingerprint } : undefined
  const failedAt = hasFailed(result) && after.taken && { directory, checkpoint: after.taken.checkpoint, at: Date.now() }
  return { result, files, failedAt: failedAt || undefined }
}

/** The run learns at once that the check has begun, unless an earlier check has to end first. It never rejects. */
function told(
  services: ExecutorServices,
  ref: RunRef,
  session: Session,
  { command, signal }: Pick<CheckOrder, 'command' | 'signal'>,
  tell: (ending: Ending) => void,
): Promise<CheckResult> {
  const { dsh, engine, checks } = services
  return checks.run(ref, session.id, async stopped => {
    const running = begun(command)
    tell({ result: running })
    const ending = await check(services, ref, session, command, AbortSignal.any([stopped, ...(signal ? [signal] : [])]))
    const result = { ...ending.result, at: running.at }
    tell({ ...ending, result })
    // The result is saved before the executor hears of it. If that fails, the run says so and tries again.
    await engine.saved(ref).catch((error: unknown) => dsh.warn(`could not save a check: ${String(error)}`))
    return result
  })
}

export function runCheck(
  services: ExecutorServices,
  ref: RunRef,
  session: Session,
  order: CheckOrder,
): Promise<CheckResult> {
  const { gated, isRepeat } = order
  return told(services, ref, session, order, ending =>
    services.engine.dispatch(ref, { type: 'checked', sessionId: session.id, gated, isRepeat, ...ending }),
  )
}

/** Runs several phases' commands as one check. Its pass also speaks for the `covered` ones, which have just passed. */
export function runFinalCheck(
  services: ExecutorServices,
  ref: RunRef,
  session: Session,
  { commands, covered }: { commands: string[]; covered: string[] },
): Promise<CheckResult> {
  const covers = [...covered, ...commands]
  return told(services, ref, session, { command: joinChecks(commands) }, ({ result, files }) =>
    services.engine.dispatch(ref, { type: 'final-checked', sessionId: session.id, result, files, covers }),
  )
}
