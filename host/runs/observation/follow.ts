/** Tells each run what its executors do. */
import type { Usage } from '../../contract.ts'
import type { Session } from '../../dsh/port.ts'
import type { RunServices } from '../engine/services.ts'
import { attemptIn, isDone } from '../model/attempts.ts'
import { observe } from './observe.ts'

export function follow({ runs, engine }: Pick<RunServices, 'runs' | 'engine'>, session: Session): void {
  for (const run of runs.in(session.id)) {
    const attempt = attemptIn(run, session.id)!
    if (attempt.seen?.closed) continue
    engine.dispatch(run.ref, observe(run, attempt, session))
    // A message that may have arrived is looked for again whenever its session stirs.
    if (attempt.handoff?.state === 'uncertain') void engine.caughtUp(run.ref)
  }
}

/** Tells the session's runs that the files may no longer be those that were checked. */
export function noteAction({ runs, engine }: Pick<RunServices, 'runs' | 'engine'>, { id: sessionId }: Session): void {
  for (const { ref } of runs.in(sessionId)) engine.dispatch(ref, { type: 'acted', sessionId })
}

/** Adds what a subagent has used to the run that its top-level session is carrying out, if there is one. */
export function countSubagent(
  { runs, engine }: Pick<RunServices, 'runs' | 'engine'>,
  sessionId: string,
  usage: Usage,
): void {
  for (const { ref } of runs.in(sessionId)) engine.dispatch(ref, { type: 'delegated', sessionId, usage })
}

/**
 * A settled attempt is not read again after a restart. So its run is saved before its session begins another turn, and
 * a crash cannot hide what the user said there.
 */
export async function saveAwakening({ dsh, runs, engine }: RunServices, session: Session): Promise<void> {
  for (const run of runs.in(session.id)) {
    const attempt = attemptIn(run, session.id)!
    const mayBeSettled = isDone(attempt) || attempt !== run.attempts.at(-1) || run.endedAt !== undefined
    if (mayBeSettled) await engine.saved(run.ref).catch((error: unknown) => dsh.warn(String(error)))
  }
}
