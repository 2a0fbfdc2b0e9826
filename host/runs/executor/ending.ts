/** Takes a run's executors off it. */
import type { RunRef } from '../../contract.ts'
import type { Dsh, Session } from '../../dsh/port.ts'
import { entriesAfter } from '../../plan/plans.ts'
import { releasePlan } from '../../session/keeping.ts'
import type { PlanLock } from '../engine/engine.ts'
import type { RunServices } from '../engine/services.ts'
import { isAtWork } from '../model/attempts.ts'
import type { Attempt, Run } from '../model/run.ts'
import type { ExecutorServices } from './services.ts'

/**
 * Tells whether an attempt's session has a newer plan. If so, this run must neither stop its turn nor unpin that plan.
 */
function hasMovedOn({ ref }: Run, session: Session): boolean {
  const since = entriesAfter(session.entries(), session.id === ref.sessionId ? ref.planSeq : -1)
  return since.some(({ type }) => type === 'plan')
}

/** Returns the attempt's session, unless it is gone or has moved on. */
async function stillOn(dsh: Dsh, run: Run, { sessionId }: Attempt): Promise<Session | undefined> {
  const session = await dsh.open(sessionId).catch((error: unknown) => void dsh.warn(String(error)))
  return session && !hasMovedOn(run, session) ? session : undefined
}

/** This is the step that stops putting the plan back into an attempt's context. */
export async function release(
  { dsh, engine }: Pick<RunServices, 'dsh' | 'engine'>,
  run: Run,
  attempt: Attempt,
): Promise<void> {
  const session = await stillOn(dsh, run, attempt)
  // A failure is only logged: the run does not depend on the unpinning, and the user can do it by hand.
  if (session)
    await releasePlan(session).catch((error: unknown) => dsh.warn(`could not unpin a plan: ${String(error)}`))
  engine.dispatch(run.ref, { type: 'released', sessionId: attempt.sessionId })
}

export async function endRun({ dsh, engine, checks }: ExecutorServices, ref: RunRef, lock: PlanLock): Promise<void> {
  const run = await engine.dispatch(ref, { type: 'ended', at: Date.now() }, lock)
  for (const attempt of run.attempts.filter(one => isAtWork(one) || one.seen?.halt)) {
    const session = await stillOn(dsh, run, attempt)
    session?.stop()
    session?.stopSubagents()
  }
  await Promise.all(run.attempts.map(({ sessionId }) => checks.stop(ref, sessionId)))
}

/**
 * Tells whether this session's run was ended, so that a subagent's last message must not set it to work again. That no
 * longer holds once the user has spoken there.
 */
export function wasEnded({ runs }: Pick<RunServices, 'runs'>, session: Session): boolean {
  const said = session.entries().findLast(({ type }) => type === 'message')
  const saidAt = said ? session.timeOf(said.seq) : 0
  return runs
    .in(session.id)
    .some(run => run.endedAt !== undefined && saidAt <= run.endedAt && !hasMovedOn(run, session))
}
