/** The user marks a phase done, ends the run, or changes how far it goes by itself. */
import type { RunRef, Slot } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import { openSession } from '../../session/subject.ts'
import { liftHalts } from '../executor/bounds.ts'
import { endRun } from '../executor/ending.ts'
import { sendOn } from '../executor/nudge.ts'
import { endWait } from '../files/waits.ts'
import { currentAttempts, isStarted, pendingOf } from '../model/attempts.ts'
import { isOverLimit } from '../model/bounds.ts'
import { canResume } from '../model/offers.ts'
import { isOver, takesReports } from '../model/run.ts'
import { sameSlot, slotOf } from '../model/slots.ts'
import { isStop, statusOf } from '../model/status.ts'
import { currentOffers } from '../start/draft.ts'
import { inspect } from '../start/settle.ts'
import { steer, type SteeringServices } from './steer.ts'

export function markDone(services: SteeringServices, slot: Slot): Promise<void> {
  return steer(services, slot.run, async (run, lock) => {
    const attempt = run.attempts.find(candidate => sameSlot(slotOf(run, candidate), slot))
    if (attempt?.marked) return
    if (!attempt || !sameSlot(currentOffers(services.runs, run).markDone, slot)) throw new Refusal('run-changed')
    await endWait(services, run)
    await services.engine.dispatch(run.ref, { type: 'marked', sessionId: attempt.sessionId }, lock)
  })
}

export function end(services: SteeringServices, ref: RunRef): Promise<void> {
  const { dsh, runs, engine } = services
  return steer(services, ref, async (run, lock) => {
    if (isOver(run) && !run.undoing) return
    if (!currentOffers(runs, run).end) throw new Refusal('run-changed')
    // A message that has arrived after all has an executor to stop. If that cannot be told, nothing is ended.
    if (pendingOf(run)) await inspect(services, lock, await openSession(dsh, ref.sessionId), run)
    await endWait(services, runs.get(ref)!)
    await (isStarted(runs.get(ref)!) ? endRun(services, ref, lock) : engine.discard(ref))
  })
}

export function limitTokens(services: SteeringServices, ref: RunRef, tokens: number | null): Promise<void> {
  return steer(services, ref, async (run, lock) => {
    if (run.endedAt !== undefined) throw new Refusal('run-changed')
    const limited = await services.engine.dispatch(ref, { type: 'limited', tokens: tokens ?? undefined }, lock)
    if (!isOverLimit(limited)) await liftHalts(services, limited)
  })
}

export function resume(services: SteeringServices, ref: RunRef): Promise<void> {
  return steer(services, ref, async (run, lock) => {
    const status = statusOf(run)
    if (!canResume(run, status)) throw new Refusal('run-changed')
    const stopped = isStop(status) ? currentAttempts(run)[status.position] : undefined
    // An executor that had come to its end needs only its check, which follows by itself.
    const needsOnlyCheck =
      status.reason === 'unchecked' && (stopped!.seen!.endedWell || !takesReports(run, status.position))
    const attempt = needsOnlyCheck ? undefined : stopped
    const session = attempt && (await openSession(services.dsh, attempt.sessionId))
    const resumed = await services.engine.dispatch(ref, { type: 'resumed' }, lock)
    if (session && !session.running()) await sendOn(services, resumed, attempt, session, 'resume')
  })
}

export function switchAutomatic(services: SteeringServices, ref: RunRef, on: boolean): Promise<void> {
  const { runs, engine } = services
  if (!on) engine.dispatch(ref, { type: 'switched', on })
  return steer(services, ref, async (run, lock) => {
    if (on && !currentOffers(runs, run).automatic) throw new Refusal('run-changed')
    if (run.setup.division) await engine.dispatch(ref, { type: 'switched', on }, lock)
  })
}
