/** Tells a run where its executor is and whether it acts, and has each action wait for the checkpoints around it. */
import { setTimeout } from 'node:timers/promises'
import { Unkept } from '../../checkpoints/unkept.ts'
import { LIMITS } from '../../contract.ts'
import type { Action, Session } from '../../dsh/port.ts'
import { untilRequested } from '../../session/delivery.ts'
import { attemptIn, isGoneForGood } from '../model/attempts.ts'
import { baseOf, checkoutsOf, checkoutOf } from '../model/checkouts.ts'
import { isOver, type Presence, type Run } from '../model/run.ts'
import { workOf } from '../observation/observe.ts'
import { checkoutAt } from '../observation/locate.ts'
import { isLarge } from './authorship.ts'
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
export function currentCheckout(run: Run, session: Session): string {
  const { open, spans = [] } = attemptIn(run, session.id)!.checkpoints ?? {}
  const last = open ?? spans.at(-1)
  return checkoutAt(session.location(), checkoutsOf(run)) ?? (last ? checkoutOf(run, last) : baseOf(run))
}

function presenceOf({ actions, checkpoints }: FileServices, run: Run, session: Session): Presence | undefined {
  const isActing = actions.isActing(session.id)
  if (!isActing && !session.running() && !session.delegating()) return undefined
  const directory = currentCheckout(run, session)
  const staysActing = run.presence?.[session.id]?.isActing === true && isLarge(checkpoints, directory)
  return { directory, isActing: isActing || staysActing, hasJobs: session.hasJobs() }
}

function tell(services: FileServices, run: Run, session: Session): void {
  const presence = presenceOf(services, run, session)
  services.engine.dispatch(run.ref, { type: 'present', sessionId: session.id, presence })
}

/**
 * Follows an executor that leaves its checkout or comes to rest. One that has just set to work gets its first
 * checkpoint while the model thinks, so that what others change meanwhile can be listed.
 */
export async function trackProgress(services: FileServices, session: Session): Promise<void> {
  const hasBegun = (run: Run): boolean => workOf(run, session).entries.some(({ type }) => type === 'step')
  const { known = [], absent = [] } = Object.groupBy(runsTracking(services, session), run =>
    run.presence?.[session.id] ? 'known' : 'absent',
  )
  for (const run of known) tell(services, run, session)
  if (!session.running() || !absent.some(run => !isOver(run) && hasBegun(run))) return
  await untilRequested(session)
  for (const run of runsTracking(services, session)) if (!isOver(run)) tell(services, run, session)
}

/**
 * Waits until the session's runs have the checkpoint that is due. Past the time limit the executor goes ahead, and its
 * attempt gets no more checkpoints.
 */
async function untilCheckpointed(
  services: FileServices,
  session: Session,
  stopped: AbortSignal,
  adopting: Promise<void>[] = [],
): Promise<void> {
  const { dsh, engine, actions } = services
  if (adopting.length === 0 && runsTracking(services, session).length === 0) return
  const limit = LIMITS.checkpointWaitSeconds
  const waiting = new AbortController()
  const late = setTimeout(limit * 1000, undefined, { signal: AbortSignal.any([waiting.signal, stopped]) }).then(() => {
    throw new Unkept({ reason: 'too-slow', limit })
  })
  async function checkpoint(run: Run): Promise<void> {
    tell(services, run, session)
    await engine.checkpointed(run.ref)
    // After a crash, the record must not say that the executor was only thinking.
    if (!actions.isActing(session.id)) return
    // The engine tries a failed save again, and the run shows it meanwhile.
    await engine.saved(run.ref).catch((error: unknown) => dsh.warn(`could not save a checkpoint: ${String(error)}`))
  }

  let tracking: Run[] = []
  try {
    if (adopting.length > 0) await Promise.race([Promise.all(adopting), late])
    tracking = runsTracking(services, session)
    await Promise.race([Promise.all(tracking.map(checkpoint)), late])
  } catch (error) {
    // A turn that was stopped does nothing more, so its checkpoint may come late.
    if (stopped.aborted) return
    for (const { ref } of tracking) engine.dispatch(ref, checkpointFailure(dsh, session.id, error))
  } finally {
    waiting.abort()
  }
}

/**
 * Resolves once the action may go ahead, with what to call when it has ended. `adopting` are the runs of this session
 * that are still being stored.
 */
export async function beginAction(
  services: FileServices,
  session: Session,
  action: Action,
  stopped: AbortSignal,
  adopting?: Promise<void>[],
): Promise<() => Promise<void>> {
  const own = { ...action, sessionId: session.id }
  services.actions.begin(own)
  await untilCheckpointed(services, session, stopped, adopting)
  return () => {
    services.actions.end(own)
    return untilCheckpointed(services, session, stopped)
  }
}
