/** Finds the work that an executor did while the plugin was not loaded, which no checkpoint has. */
import type { Session, Turn } from '../../dsh/port.ts'
import { runKey } from '../engine/store.ts'
import { attemptIn } from '../model/attempts.ts'
import type { Attempt, Run } from '../model/run.ts'
import { observe, workOf } from '../observation/observe.ts'
import type { FileServices } from './services.ts'

const keyOf = ({ ref }: Run, { sessionId }: Attempt): string => `${runKey(ref)}/${sessionId}`

/** Tells whether the executor or a subagent may have changed a file since that moment, by the executor's log. */
export async function hasActedSince(
  { dsh }: FileServices,
  run: Run,
  sessionId: string,
  since: number,
): Promise<boolean> {
  const session = await dsh.open(sessionId).catch((error: unknown) => void dsh.warn(String(error)))
  if (!session) return true
  const first = workOf(run, session).entries[0]?.seq ?? Infinity
  const calls = session
    .turns()
    .flatMap(({ actedSeq, delegatedSeq, edits }) => [actedSeq, delegatedSeq, edits.at(-1)?.seq ?? -1])
  return calls.some(seq => seq >= first && session.timeOf(seq) > since)
}

/** A span that was left open is closed at start-up, and so holds whatever happened meanwhile. */
function mayHaveMissed({ watching }: Pick<FileServices, 'watching'>, run: Run, attempt: Attempt): boolean {
  const { checkpoints: kept } = attempt
  if (!kept || kept.gap || kept.open || watching.searched.has(keyOf(run, attempt))) return false
  const startedAt = attempt.seen?.progress.startedAt ?? Infinity
  return (kept.until ?? startedAt) < watching.since
}

function actedBetween(run: Run, session: Session, from: number, to: number): boolean {
  const { entries } = workOf(run, session)
  // Such a turn's first call is in the log, but was still waiting for its checkpoint when DSH died.
  const diedWaiting = ({ startSeq, endSeq }: Turn): boolean => {
    const own = entries.filter(({ seq }) => seq > startSeq && seq <= endSeq)
    const wasCutOff = own.some(entry => entry.type === 'turn-end' && entry.reason === 'interrupted')
    return wasCutOff && own.filter(({ type }) => type === 'step').length <= 1
  }
  const [first, last] = [entries[0]?.seq ?? Infinity, entries.at(-1)?.seq ?? -1]
  return session
    .turns()
    .filter(({ startSeq, actedSeq }) => actedSeq >= first && startSeq <= last)
    .filter(({ actedSeq }) => session.timeOf(actedSeq) > from && session.timeOf(actedSeq) < to)
    .some(turn => !diedWaiting(turn))
}

/**
 * Gives the attempt a gap if it worked while the plugin was not loaded. This must come before a new span moves `until`.
 */
export function noteUnwatched(services: FileServices, run: Run, attempt: Attempt, session: Session): void {
  const { engine, watching } = services
  if (!mayHaveMissed(services, run, attempt)) return
  watching.searched.add(keyOf(run, attempt))
  if (!actedBetween(run, session, attempt.checkpoints!.until ?? 0, watching.since)) return
  engine.dispatch(run.ref, observe(run, attempt, session))
  const gap = { reason: 'not-taken' } as const
  engine.dispatch(run.ref, { type: 'checkpoint-failed', sessionId: session.id, gap, at: Date.now() })
}

/**
 * Returns the attempt after a search for unwatched work. Its session is woken for that once after each start of the
 * plugin.
 */
export async function searched(services: FileServices, run: Run, attempt: Attempt): Promise<Attempt> {
  const { dsh, runs } = services
  function stored(): Attempt | undefined {
    const current = runs.get(run.ref)
    return current && attemptIn(current, attempt.sessionId)
  }
  if (mayHaveMissed(services, run, attempt)) {
    const session = await dsh.open(attempt.sessionId).catch((error: unknown) => void dsh.warn(String(error)))
    const now = stored()
    if (session && now) noteUnwatched(services, runs.get(run.ref)!, now, session)
  }
  // Another request may have found the gap meanwhile.
  return stored()?.checkpoints?.gap ? stored()! : attempt
}
