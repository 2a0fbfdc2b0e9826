/** Tells a run when its executor is about to change files, and has that tool call wait for its checkpoint. */
import { setTimeout } from 'node:timers/promises'
import { Unkept } from '../../checkpoints/unkept.ts'
import { LIMITS } from '../../contract.ts'
import type { Session } from '../../dsh/port.ts'
import { attemptIn, isGoneForGood } from '../model/attempts.ts'
import { baseOf, checkoutsOf, checkoutOf } from '../model/checkouts.ts'
import type { Run } from '../model/run.ts'
import { workOf } from '../observation/observe.ts'
import { checkoutAt } from './locate.ts'
import type { FileServices } from './services.ts'
import { checkpointFailure } from './take-checkpoint.ts'
import { noteUnwatched } from './unwatched.ts'

/** Tells whether no tool call of this attempt can have passed unseen, as one did before the plugin loaded. */
function isSeenFromStart(since: number, run: Run, session: Session): boolean {
  const { entries } = workOf(run, session)
  const isNew = entries[0] !== undefined && session.timeOf(entries[0].seq) >= since
  return isNew && entries.filter(({ type }) => type === 'step').length <= 1
}

/**
 * Returns the runs that take checkpoints of this session's work. There can be two, since a phase's session can run
 * a plan of its own.
 */
function runsTracking(services: FileServices, session: Session): Run[] {
  const { runs, engine, watching } = services
  return runs.in(session.id).flatMap(run => {
    const attempt = attemptIn(run, session.id)!
    if (isGoneForGood(run, attempt) || attempt.seen?.closed || attempt.handoff?.state === 'stalled') return []
    noteUnwatched(services, run, attempt, session)
    if (!attempt.checkpoints && isSeenFromStart(watching.since, run, session))
      engine.dispatch(run.ref, { type: 'watched', sessionId: session.id })
    const current = runs.get(run.ref)!
    const { checkpoints } = attemptIn(current, session.id)!
    return checkpoints && !checkpoints.gap ? current : []
  })
}

/** Outside any repository, as after its `.git` was removed, the session counts as being where it last worked. */
function currentCheckout(run: Run, session: Session): string {
  const { open, spans } = attemptIn(run, session.id)!.checkpoints!
  const last = open ?? spans.at(-1)
  return checkoutAt(session.location(), checkoutsOf(run)) ?? (last ? checkoutOf(run, last) : baseOf(run))
}

/** Ends the span of a session that has left its checkout, without waiting for its next tool call. */
export function trackProgress(services: FileServices, session: Session): void {
  for (const run of runsTracking(services, session)) {
    const actingIn = run.acting?.[session.id]
    if (actingIn !== undefined && actingIn !== currentCheckout(run, session))
      services.engine.dispatch(run.ref, { type: 'acting', sessionId: session.id })
  }
}

/**
 * Waits until the checkpoint before a tool call is on disk. `adopting` are the runs of this session that are still being
 * stored. Past the time limit the call goes ahead, and its attempt gets no more checkpoints.
 */
export async function beforeToolCall(
  services: FileServices,
  session: Session,
  adopting: Promise<void>[],
  stopped: AbortSignal,
): Promise<void> {
  const { dsh, engine } = services
  const sessionId = session.id
  if (adopting.length === 0 && runsTracking(services, session).length === 0) return
  const limit = LIMITS.checkpointWaitSeconds
  const waiting = new AbortController()
  const late = setTimeout(limit * 1000, undefined, { signal: AbortSignal.any([waiting.signal, stopped]) }).then(() => {
    throw new Unkept({ reason: 'too-slow', limit })
  })
  async function checkpoint(run: Run): Promise<void> {
    engine.dispatch(run.ref, { type: 'acting', sessionId, directory: currentCheckout(run, session) })
    await engine.checkpointed(run.ref)
    // The engine tries a failed save again, and the run shows it meanwhile.
    await engine.saved(run.ref).catch((error: unknown) => dsh.warn(`could not save a checkpoint: ${String(error)}`))
  }

  let tracking: Run[] = []
  try {
    await Promise.race([Promise.all(adopting), late])
    tracking = runsTracking(services, session)
    await Promise.race([Promise.all(tracking.map(checkpoint)), late])
  } catch (error) {
    // A call that was stopped never runs.
    if (!stopped.aborted) for (const { ref } of tracking) engine.dispatch(ref, checkpointFailure(dsh, sessionId, error))
  } finally {
    waiting.abort()
  }
}
