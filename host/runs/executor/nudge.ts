/** Sends an idle executor on. The message comes from Great Plan, since the user has said nothing. */
import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { LIMITS } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import { type Nudge, nudgePrefix } from '../../plan/work/stall.ts'
import { nudgeText } from '../../prompts/runs/nudge.ts'
import { START_TIMEOUT_MS, until } from '../../session/delivery.ts'
import { openSession } from '../../session/subject.ts'
import type { RunServices } from '../engine/services.ts'
import { holdsReport } from '../model/check-record.ts'
import { type Attempt, type Run, takesReports } from '../model/run.ts'
import { nextStep, type Step } from '../model/steps.ts'
import { observe } from '../observation/observe.ts'

export async function sendOn(
  { engine }: Pick<RunServices, 'engine'>,
  run: Run,
  attempt: Attempt,
  session: Session,
  kind: Nudge,
): Promise<void> {
  const id = nudgePrefix(kind) + randomUUID()
  const failedCheck = holdsReport(attempt.check) ? attempt.check!.last : undefined
  const triesLeft = LIMITS.checkFailures - (attempt.check?.failures ?? 0)
  const situation = {
    failedCheck,
    triesLeft,
    restored: attempt.tests?.restored ?? [],
    takesReports: takesReports(run, attempt.position),
  }
  const text = nudgeText(kind, situation, run.setup.language)
  const arrived = (): boolean => session.entries().some(entry => entry.type === 'reminder' && entry.id === id)
  session.wake(text, text.split('\n', 1)[0]!, id)
  await until(session, () => arrived() || !session.running(), START_TIMEOUT_MS)
  engine.dispatch(run.ref, observe(run, attempt, session))
  if (arrived() || session.running()) return engine.dispatch(run.ref, { type: 'sent-on', sessionId: session.id })
  session.withdraw(id)
  throw new Refusal('continue-failed')
}

/** This is the step that sends an executor on by itself, unless the user has been quicker. */
export async function nudge(services: RunServices, run: Run, step: Extract<Step, { kind: 'nudge' }>): Promise<void> {
  const { dsh, runs, engine } = services
  const session = await openSession(dsh, step.attempt.sessionId)
  engine.dispatch(run.ref, observe(run, step.attempt, session))
  const current = runs.get(run.ref)
  if (current && isDeepStrictEqual(nextStep(current), step))
    await sendOn(services, current, step.attempt, session, step.nudge)
}
