/** Takes a run's executors off it. */
import type { RunRef } from '../../contract.ts'
import type { Session } from '../../dsh/port.ts'
import { releasePlan } from '../../session/keeping.ts'
import type { Services } from '../../services.ts'
import { entriesAfter } from '../../plan/plans.ts'
import { closeGoal } from './goal.ts'
import { type Attempt, currentAttempts, isBusy, isDone, type Run, withSpentGoals } from '../model/run.ts'

/** Whether an attempt's session has a newer plan, whose turn and keeping are not this run's to end. */
function hasMovedOn({ ref }: Run, session: Session): boolean {
  const since = entriesAfter(session.entries(), session.id === ref.sessionId ? ref.planSeq : -1)
  return since.some(({ type }) => type === 'plan')
}

async function stillOn({ dsh }: Services, run: Run, { sessionId }: Attempt): Promise<Session | undefined> {
  const session = await dsh.open(sessionId).catch((error: unknown) => void dsh.warn(String(error)))
  return session && !hasMovedOn(run, session) ? session : undefined
}

/** Stops putting the plan back into an attempt's context. */
export async function release(services: Services, run: Run, attempt: Attempt): Promise<void> {
  const session = await stillOn(services, run, attempt)
  if (session) await releasePlan(session)
}

export async function endRun(services: Services, ref: RunRef): Promise<void> {
  const run = await services.runs.commit(ref, { type: 'ended', at: Date.now() })
  for (const attempt of run.attempts.filter(isBusy)) {
    const session = await stillOn(services, run, attempt)
    session?.stop()
    session?.stopSubagents()
  }
  await Promise.all(run.attempts.map(({ sessionId }) => services.checks.stop(ref, sessionId)))
  await Promise.all(
    currentAttempts(run)
      .filter(attempt => !isDone(attempt))
      .map(attempt => release(services, run, attempt)),
  )
  await Promise.all(withSpentGoals(run).map(attempt => closeGoal(services, run, attempt)))
}

/**
 * Whether a subagent's last word would set the executor of an ended run to work again. Not once the user has spoken
 * there.
 */
export function wasEnded({ runs }: Services, session: Session): boolean {
  const said = session.entries().findLast(({ type }) => type === 'message')
  const saidAt = said ? session.timeOf(said.seq) : 0
  return runs
    .in(session.id)
    .some(run => run.endedAt !== undefined && saidAt <= run.endedAt && !hasMovedOn(run, session))
}
