/** Runs the checks that no report sets off. */
import { isDeepStrictEqual } from 'node:util'
import type { Session } from '../../dsh/port.ts'
import { roundOf } from '../../plan/work/stall.ts'
import { openSession } from '../../session/subject.ts'
import { withPassesCompared } from '../files/passes.ts'
import { attemptIn } from '../model/attempts.ts'
import { isCurrent } from '../model/check-record.ts'
import { finalCheckOf } from '../model/due-checks.ts'
import { checkOf, type Run } from '../model/run.ts'
import { nextStep, type Step } from '../model/steps.ts'
import { observe } from '../observation/observe.ts'
import { runCheck, runFinalCheck } from './run-check.ts'
import type { ExecutorServices } from './services.ts'

/** Tells whether this command has passed on the very files that are there now. If so, the attempt owes no check. */
export async function stillPasses(
  services: ExecutorServices,
  run: Run,
  session: Session,
  command: string,
): Promise<boolean> {
  const holds = (now: Run): boolean => {
    const { check } = attemptIn(now, session.id)!
    return isCurrent(check) && check!.last.command === command
  }
  if (!holds(await withPassesCompared(services, run))) return false
  services.engine.dispatch(run.ref, { type: 'still-passes', sessionId: session.id })
  return true
}

/** This is the step that starts a check. It does not wait for the result, since the user must be able to stop that. */
export async function startDueCheck(
  services: ExecutorServices,
  asked: Run,
  { attempt: { sessionId, position }, occasion }: Extract<Step, { kind: 'check' }>,
): Promise<void> {
  const { dsh, runs, engine, checks } = services
  const { ref } = asked
  const session = await openSession(dsh, sessionId)
  // The check before may have told its result, and still be ending.
  await checks.stop(ref, sessionId)
  const command = checkOf(asked, position) ?? attemptIn(asked, sessionId)!.check?.last.command
  if (occasion === 'after-turn' && (await stillPasses(services, asked, session, command!))) return
  if (occasion === 'final') await withPassesCompared(services, asked)

  engine.dispatch(ref, observe(asked, attemptIn(asked, sessionId)!, session))
  const run = runs.get(ref)
  const attempt = run && attemptIn(run, sessionId)
  if (!run || !attempt || !isDeepStrictEqual(nextStep(run), { kind: 'check', attempt, occasion })) return
  if (occasion === 'final') return void runFinalCheck(services, ref, session, finalCheckOf(run)!)
  if (occasion === 'repeat') return void runCheck(services, ref, session, { command: command!, isRepeat: true })
  const { check, seen } = attempt
  const notes = check?.held ?? seen?.progress.report?.notes ?? ''
  const gated = { notes, round: roundOf(session.entries()), afterTurn: { wasUpheld: check?.upheld === true } }
  void runCheck(services, ref, session, { command: command!, gated })
}
