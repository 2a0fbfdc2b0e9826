/** Runs a check in an attempt's session, and tells its run. */
import { begun, execute } from '../../checks/execute.ts'
import type { CheckResult, RunRef } from '../../contract.ts'
import type { Session } from '../../dsh/port.ts'
import { runKey } from '../engine/store.ts'
import { beginAction } from '../files/tracking.ts'
import type { Gated } from '../model/check-record.ts'
import type { ExecutorServices } from './services.ts'

interface CheckOrder {
  command: string
  gated?: Gated
  /** This is the signal of the turn in which the executor reported. */
  signal?: AbortSignal
}

/**
 * Runs a check, and never rejects. The run learns at once that the check has begun, unless an earlier check has to end
 * first.
 */
export function runCheck(
  services: ExecutorServices,
  ref: RunRef,
  session: Session,
  order: CheckOrder,
): Promise<CheckResult> {
  const { dsh, engine, checks, preferences } = services
  const { command, gated } = order
  const tell = (result: CheckResult): void =>
    engine.dispatch(ref, { type: 'checked', sessionId: session.id, result, gated })

  return checks.run(ref, session.id, async stopped => {
    const running = begun(command)
    tell(running)
    const signal = AbortSignal.any([stopped, ...(order.signal ? [order.signal] : [])])
    const timeoutMs = preferences.settings().checkMinutes * 60_000
    const endAction = await beginAction(services, session, { directory: session.location().directory }, signal)
    const ended = await execute(dsh, session, command, { owner: runKey(ref), timeoutMs, signal })
    const result = { ...ended, at: running.at }
    await endAction()
    tell(result)
    // The result is saved before the executor hears of it. If that fails, the run says so and tries again.
    await engine.saved(ref).catch((error: unknown) => dsh.warn(`could not save a check: ${String(error)}`))
    return result
  })
}
