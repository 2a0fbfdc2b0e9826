/** Runs a check in an attempt's session, and tells its run. */
import { stripVTControlCharacters } from 'node:util'
import { type CheckResult, LIMITS, type RunRef } from '../../contract.ts'
import { failureOf } from '../../contract/refusal.ts'
import type { Printed, Session, ShellResult } from '../../dsh/port.ts'
import type { Gated } from '../model/check-record.ts'
import type { ExecutorServices } from './services.ts'

/** This is what a shell answers for a command that it cannot find. */
const NOT_FOUND = 127

interface CheckOrder {
  command: string
  gated?: Gated
  /** This is the signal of the turn in which the executor reported. */
  signal?: AbortSignal
}

function outcomeOf({ exitCode, denied, timedOut, aborted }: ShellResult): CheckResult['outcome'] {
  if (timedOut) return 'timeout'
  if (aborted) return 'stopped'
  if (exitCode === 0) return 'passed'
  if (denied) return 'denied'
  return exitCode === NOT_FOUND ? 'missing' : 'failed'
}

/** Each stream keeps its end, so that a long log on one does not push the error out of the other. */
export function endOfOutput(streams: Printed[]): Pick<CheckResult, 'output' | 'cut'> {
  const texts = streams.map(({ text }) => Array.from(stripVTControlCharacters(text).replaceAll('\r\n', '\n').trimEnd()))
  const shortest = Math.min(...texts.map(({ length }) => length))
  const room = Math.max(LIMITS.checkOutputChars / 2, LIMITS.checkOutputChars - shortest)
  return {
    output: texts.flatMap(text => (text.length > 0 ? text.slice(-room).join('') : [])).join('\n'),
    cut: streams.some(({ truncated }) => truncated) || texts.some(({ length }) => length > room),
  }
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
    const begun: CheckResult = {
      command,
      outcome: 'running',
      exitCode: null,
      output: '',
      cut: false,
      at: Date.now(),
      ms: 0,
    }
    tell(begun)
    const signal = AbortSignal.any([stopped, ...(order.signal ? [order.signal] : [])])
    const ending = await session.shell(command, preferences.settings().checkMinutes * 60_000, signal).then(
      ran => ({ outcome: outcomeOf(ran), exitCode: ran.exitCode, ...endOfOutput([ran.stdout, ran.stderr]) }),
      (error: unknown): Partial<CheckResult> =>
        signal.aborted ? { outcome: 'stopped' } : { outcome: 'unavailable', output: failureOf(error).detail ?? '' },
    )
    const result = { ...begun, ...ending, ms: Date.now() - begun.at }
    tell(result)
    // The result is saved before the executor hears of it. If that fails, the run says so and tries again.
    await engine.saved(ref).catch((error: unknown) => dsh.warn(`could not save a check: ${String(error)}`))
    return result
  })
}
