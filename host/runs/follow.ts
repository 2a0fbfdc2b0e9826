/** Tells each run what its executors do. */
import type { RunRef } from '../contract.ts'
import { failureOf } from '../contract/refusal.ts'
import type { Session } from '../dsh/port.ts'
import { untilRequested } from '../session/delivery.ts'
import type { Services } from '../services.ts'
import { receivedIn } from '../plan/kept.ts'
import { latestPlan } from '../plan/plans.ts'
import { begunHere } from '../plan/proof.ts'
import { workIn } from '../plan/work/progress.ts'
import { firstRunOf } from './start/compose.ts'
import { drive } from './engine/driver.ts'
import { lookUp } from './adoption/find.ts'
import { observe } from './observation/observe.ts'
import { hasArrived, isDone, isStarted, pendingOf, type Run } from './model/run.ts'

export function follow(services: Services, session: Session): void {
  const { runs, watches } = services
  const known = runs.in(session.id)
  for (const { ref } of known) tell(services, ref, session)
  // Its plan's standing may have changed too.
  if (!session.running() || session.entries().at(-1)?.type !== 'step') watches.changed(session.id)
  // A run that is not stored has nothing else to tell its planner's pages.
  const plannerId = known.length === 0 && receivedIn(session.entries())?.review.sessionId
  if (plannerId) watches.changed(plannerId)
  takeUpAll(services, session)
}

/** Stores the runs that this session carries out with no record. None of these rejects. */
export function takeUpAll(services: Services, session: Session): Promise<void>[] {
  const { dsh, runs } = services
  return (runs.damage ? [] : unstoredIn(services, session)).map(ref =>
    takeUp(services, ref, session).catch((error: unknown) => {
      const { code, detail = '' } = failureOf(error)
      dsh.warn(`could not store the run in session ${session.id}: ${code} ${detail}`)
    }),
  )
}

function tell(services: Services, ref: RunRef, session: Session): void {
  const { runs } = services
  const run = runs.get(ref)
  const attempt = run?.attempts.findLast(({ sessionId }) => sessionId === session.id)
  if (!run || !attempt || attempt.seen?.closed) return
  if (hasArrived(attempt)) runs.note(ref, observe(run, attempt, session))
  // The hand-off that is under way looks for itself.
  if (pendingOf(run)?.handoff.state !== 'starting' || hasArrived(attempt)) void drive(services, ref)
}

/** The runs that this session carries out with no record: one that began in place, or one whose record is gone. */
function unstoredIn({ runs }: Services, session: Session): RunRef[] {
  const entries = session.entries()
  const card = receivedIn(entries)
  const plan = session.inPlanMode() ? undefined : latestPlan(session.id, entries)
  const isInPlace = plan && begunHere(entries, plan) && workIn(entries, plan, false).open
  const refs = [card?.sessionId === session.id ? card.run : undefined, isInPlace ? firstRunOf(plan) : undefined]
  const hasStarted = (run: Run | undefined): boolean => run !== undefined && isStarted(run)
  return refs.filter(ref => ref !== undefined).filter(ref => !hasStarted(runs.get(ref)))
}

async function takeUp(services: Services, ref: RunRef, session: Session): Promise<void> {
  await untilRequested(session)
  // A start of ours writes its card, with the note and the revision, before it lets go.
  await services.operations.settled(session.id)
  if (await lookUp(services, ref, true)) tell(services, ref, session)
}

/**
 * A phase that is done is not read again after a restart. So that it is awake is saved before its session hears
 * anything.
 */
export async function saveAwakening({ dsh, runs }: Services, session: Session): Promise<void> {
  for (const { ref, attempts, endedAt } of runs.in(session.id)) {
    const attempt = attempts.findLast(({ sessionId }) => sessionId === session.id)!
    const mayBeSettled = isDone(attempt) || attempt !== attempts.at(-1) || endedAt !== undefined
    if (mayBeSettled) await runs.save(ref).catch((error: unknown) => dsh.warn(String(error)))
  }
}
