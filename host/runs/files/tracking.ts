/** Takes a checkpoint before an executor's first tool call, and another when it comes to rest. */
import { existsSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { gapOf, Unkept } from '../../checkpoints/unkept.ts'
import { LIMITS, type RunRef } from '../../contract.ts'
import type { Session } from '../../dsh/port.ts'
import type { Services } from '../../services.ts'
import { baseOf, checkoutAt, checkoutsOf, directoryOf } from './locate.ts'
import { drive } from '../engine/driver.ts'
import { takeUpAll } from '../follow.ts'
import { workOf } from '../observation/observe.ts'
import { prune } from './prune.ts'
import { type Attempt, isGoneForGood, type Run } from '../model/run.ts'
import { type AttemptCheckpoints, keptDirectory, type Span } from '../model/spans.ts'
import { noteUnwatched } from './unwatched.ts'

interface Place {
  ref: RunRef
  sessionId: string
}

const attemptIn = (run: Run | undefined, id: string): Attempt | undefined =>
  run?.attempts.findLast(({ sessionId }) => sessionId === id)

const keptAt = ({ runs }: Services, { ref, sessionId }: Place): AttemptCheckpoints | undefined =>
  attemptIn(runs.get(ref), sessionId)?.checkpoints

/** A gap is final, so nothing is noted over one. */
function note(services: Services, place: Place, checkpoints: AttemptCheckpoints): void {
  if (keptAt(services, place)?.gap) return
  services.runs.note(place.ref, { type: 'checkpointed', sessionId: place.sessionId, checkpoints })
  void drive(services, place.ref)
}

/** The spans so far, and the one under way without its end. */
function cutShort({ spans, open }: AttemptCheckpoints = { spans: [] }): Span[] {
  return open ? [...spans, { ...open, after: open.before, to: Date.now(), unclosed: true }] : spans
}

/** The checkpoints that were taken stay, since they may hold the only copy of a file. */
function giveUp(services: Services, place: Place, error: unknown): void {
  if (!(error instanceof Unkept)) services.dsh.warn(`could not take a checkpoint: ${String(error)}`)
  note(services, place, { spans: cutShort(keptAt(services, place)), gap: gapOf(error) })
}

/** Whether no tool call of this attempt can have passed unseen, as one did before the plugin loaded. */
function isSeenFromStart({ tracking }: Services, run: Run, attempt: Attempt, session: Session): boolean {
  if (attempt.handoff?.state === 'starting') return true
  const { entries } = workOf(run, session)
  const isNew = entries[0] !== undefined && session.timeOf(entries[0].seq) >= tracking.since
  return isNew && entries.filter(({ type }) => type === 'step').length <= 1
}

/**
 * The attempts that this session is carrying out, if they get checkpoints: a phase's session can run a plan of its own
 * too. Their records of them begin here.
 */
function placesOf(services: Services, session: Session): Place[] {
  return services.runs.in(session.id).flatMap(run => {
    const attempt = attemptIn(run, session.id)!
    if (isGoneForGood(run, attempt) || attempt.seen?.closed || attempt.handoff?.state === 'stalled') return []
    const place = { ref: run.ref, sessionId: session.id }
    noteUnwatched(services, run, attempt, session)
    if (!attempt.checkpoints && isSeenFromStart(services, run, attempt, session)) note(services, place, { spans: [] })
    const kept = keptAt(services, place)
    return kept && !kept.gap ? place : []
  })
}

/** Whether the session has left the checkout of its open span for another. */
function hasMoved(services: Services, place: Place, session: Session): boolean {
  const begun = keptAt(services, place)?.open
  if (!begun) return false
  const run = services.runs.get(place.ref)!
  const checkout = checkoutAt(session.location(), checkoutsOf(run))
  return checkout !== undefined && checkout !== directoryOf(run, begun)
}

async function open(services: Services, place: Place, session: Session): Promise<void> {
  const { runs, checkpoints, preferences, dsh } = services
  if (hasMoved(services, place, session)) await endSpan(services, place)
  const kept = keptAt(services, place)
  if (!kept || kept.gap || kept.open) return
  if (!preferences.settings().checkpoints) throw new Unkept({ reason: 'off' })
  const run = runs.get(place.ref)!
  const last = kept.spans.at(-1)
  const known = checkoutsOf(run)
  const directory = checkoutAt(session.location(), known) ?? (last ? directoryOf(run, last) : baseOf(run))
  const before = await checkpoints.take(directory, undefined, known.includes(directory))
  note(services, place, { ...kept, open: { before, from: Date.now(), directory } })
  // On disk before any file changes. A save that fails is the driver's to try again.
  await runs.save(place.ref).catch((error: unknown) => dsh.warn(`could not save a checkpoint: ${String(error)}`))
}

/** Never rejects. Call it with the session's lock. */
async function endSpan(services: Services, place: Place, interrupted?: true): Promise<void> {
  const { runs, checkpoints } = services
  const kept = keptAt(services, place)
  if (!kept?.open) return
  const { spans, open: begun } = kept
  const directory = directoryOf(runs.get(place.ref)!, begun)
  // When a worktree is removed, its session carries on in the main checkout.
  if (!existsSync(directory)) return note(services, place, { spans: cutShort(kept), until: Date.now() })
  try {
    const after = await checkpoints.take(directory, begun.before)
    const span = { ...begun, after, to: Date.now(), interrupted }
    const isWorthKeeping = after !== begun.before || spans.length === 0
    note(services, place, { spans: isWorthKeeping ? [...spans, span] : spans, until: span.to })
    if (await checkpoints.isCrowded(directory)) void prune(services, directory)
  } catch (error) {
    giveUp(services, place, error)
  }
}

function close(services: Services, place: Place, interrupted?: true): Promise<void> {
  return services.tracking.locks.hold(place.sessionId, () => endSpan(services, place, interrupted))
}

/** By the time that it has the lock, a tool call may have opened a span in the new checkout, which stays open. */
function leave(services: Services, place: Place, session: Session): Promise<void> {
  return services.tracking.locks.hold(place.sessionId, async () => {
    if (hasMoved(services, place, session)) await endSpan(services, place)
  })
}

/** Never rejects. Past the limit the call goes ahead, and its attempt has no checkpoints. */
export async function beforeToolCall(services: Services, session: Session, stopped: AbortSignal): Promise<void> {
  const adopting = takeUpAll(services, session)
  if (adopting.length === 0 && placesOf(services, session).length === 0) return
  const limit = LIMITS.checkpointWaitSeconds
  const waiting = new AbortController()
  const late = setTimeout(limit * 1000, undefined, { signal: AbortSignal.any([waiting.signal, stopped]) }).then(() => {
    throw new Unkept({ reason: 'too-slow', limit })
  })
  let places: Place[] = []
  async function openAll(): Promise<void> {
    for (const place of places) await open(services, place, session)
  }
  try {
    await Promise.race([Promise.all(adopting), late])
    places = placesOf(services, session)
    await Promise.race([services.tracking.locks.hold(session.id, openAll), late])
  } catch (error) {
    // A call that was stopped never runs.
    if (!stopped.aborted) for (const place of places) giveUp(services, place, error)
  } finally {
    waiting.abort()
  }
}

/** Ends the stretch of work of a session that has come to rest, has left its checkout, or has turned to another plan. */
export function trackProgress(services: Services, session: Session): void {
  const own = placesOf(services, session)
  const isAtWork = session.running() || session.delegating()
  for (const { ref } of services.runs.in(session.id)) {
    const place = { ref, sessionId: session.id }
    const isOwn = own.some(other => other.ref === ref)
    // Its own may still be opening, if it was stopped during that wait.
    if (isOwn ? !isAtWork : keptAt(services, place)?.open) void close(services, place)
    else if (hasMoved(services, place, session)) void leave(services, place, session)
  }
}

/** At start-up, for the work that DSH's end cut off. */
export async function closeInterrupted(services: Services): Promise<void> {
  const places = services.runs
    .list()
    .flatMap(({ ref, attempts }) =>
      attempts.filter(({ checkpoints }) => checkpoints?.open).map(({ sessionId }) => ({ ref, sessionId })),
    )
  await Promise.all(places.map(place => close(services, place, true)))
}

/** A directory's first checkpoint reads every file, so it is taken while the user reads the plan. */
export async function prepareCheckpoints(
  { dsh, checkpoints, preferences }: Services,
  sessionId: string,
): Promise<void> {
  try {
    const session = preferences.settings().checkpoints ? await dsh.open(sessionId) : undefined
    if (session) await checkpoints.prepare(checkoutAt(session.location()) ?? keptDirectory(session.location()))
  } catch (error) {
    // The run meets the same reason, and shows it.
    if (!(error instanceof Unkept)) dsh.warn(`could not take a checkpoint: ${String(error)}`)
  }
}
