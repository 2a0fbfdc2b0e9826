/** What the user does to a run. */
import { isDeepStrictEqual } from 'node:util'
import { type Execution, type RunRef, sameChoice, type Slot, type StartPreview } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Services } from '../../services.ts'
import { openSession } from '../../session/subject.ts'
import { outline } from '../../plan/markdown/outline.ts'
import { cleanCheck } from '../../plan/phases/safeguards.ts'
import { offerAgain } from '../start/again.ts'
import { act, drive, refreshed } from '../engine/driver.ts'
import { endRun, release } from '../executor/end.ts'
import { findRun, lookUp } from '../adoption/find.ts'
import { inspect } from '../start/handoff.ts'
import { sessionTitle } from '../start/link.ts'
import { previewOf } from '../start/message.ts'
import { requireStartable, refuseIf } from '../start/obstacles.ts'
import { afterUndo, undoAndStart } from '../start/redo.ts'
import { type Attempt, checkOf, hasArrived, isOver, isStarted, pendingOf, type Run, slotOf } from '../model/run.ts'
import { saidIn } from '../model/said.ts'
import { draftFor, type Grounds, offersOf, sameSlot, startAttempt, type Wishes } from '../start/attempt.ts'

/** As it stands now, and stored, so that it can be changed. */
export async function runToChange(services: Services, ref: RunRef): Promise<Run> {
  refuseIf(services.runs.damageOf(ref))
  const run = await findRun(services, ref, true)
  // A plan's very first attempt is retried from its dialog.
  if (ref.number === 0 && !isStarted(run)) throw new Refusal('run-not-found')
  if (run.forgotten) refuseIf(services.unmigrated)
  return refreshed(services, run)
}

async function groundsOf(services: Services, { run: ref, position, attempt }: Slot): Promise<Grounds> {
  if (ref.number === 0 || position + attempt > 0) return { run: await runToChange(services, ref) }
  const run = await lookUp(services, ref)
  if (run && isStarted(run)) return { run }
  return { run: run && pendingOf(run) && run, earlier: await runToChange(services, { ...ref, number: ref.number - 1 }) }
}

export async function previewStart(
  services: Services,
  wishes: Wishes & { undoFirst?: boolean; undoFrom?: number },
): Promise<StartPreview> {
  const { dsh } = services
  const planner = await openSession(dsh, wishes.slot.run.sessionId)
  const grounds = await groundsOf(services, wishes.slot)
  const at = Date.now()
  const assumed = wishes.undoFirst ? afterUndo(grounds, wishes.slot, wishes.undoFrom) : grounds
  const draft = await draftFor(services, assumed, wishes, at)
  const { run, order } = draft
  const { images, preset, division } = run.setup
  const spokenIn = grounds.earlier ?? run
  return {
    ...(await previewOf(dsh, planner, draft, at, () => requireStartable(services, planner, run, order.model))),
    images: images.map(({ id, name }) => ({ id, name })),
    title: sessionTitle(run, order),
    model: order.model,
    note: order.note,
    preset,
    catalog: await dsh.catalog(),
    said: saidIn(spokenIn, spokenIn.attempts, order.unticked),
    check: checkOf(run, order.position) ?? '',
    again: assumed.earlier && offerAgain(services, assumed.earlier, wishes.starts),
    phased: division !== undefined,
    phases: (division ?? grounds.earlier?.setup.division ?? outline(run.plan)).phases.length,
  }
}

/** A repeat gives the same result. */
export function startSlot(services: Services, wishes: Wishes): Promise<Execution> {
  const { slot, model, note, unticked, check } = wishes
  const asksFor = (run: Run, attempt: Attempt): boolean =>
    (check === undefined || cleanCheck(check) === (checkOf(run, attempt.position) ?? '')) &&
    (note === undefined || note === attempt.note) &&
    (unticked === undefined || isDeepStrictEqual(new Set(unticked), new Set(attempt.unticked))) &&
    (model === undefined || (attempt.model !== undefined && sameChoice(model, attempt.model)))

  return act(services, slot.run, async () => {
    const planner = await openSession(services.dsh, slot.run.sessionId)
    const stored = services.runs.get(slot.run)
    const found = stored && pendingOf(stored) && (await inspect(services, planner, stored))
    const grounds = await groundsOf(services, slot)
    const started = grounds.run?.attempts.find(
      attempt => hasArrived(attempt) && sameSlot(slotOf(grounds.run!, attempt), slot),
    )
    if (!started) return (wishes.undo ? undoAndStart : startAttempt)(services, planner, grounds, wishes)
    if (!asksFor(grounds.run!, started)) throw new Refusal('already-handled', { sessionId: started.sessionId })
    return { route: 'fresh', sessionId: started.sessionId, warnings: found?.warnings ?? [] }
  })
}

export function markDone(services: Services, slot: Slot): Promise<void> {
  return act(services, slot.run, async () => {
    const run = await runToChange(services, slot.run)
    const attempt = run.attempts.find(candidate => sameSlot(slotOf(run, candidate), slot))
    if (attempt?.marked) return
    if (!attempt || !sameSlot(offersOf(services, run).markDone, slot)) throw new Refusal('run-changed')
    await services.runs.commit(run.ref, { type: 'marked', sessionId: attempt.sessionId })
    await release(services, run, attempt)
  })
}

export function end(services: Services, ref: RunRef): Promise<void> {
  return act(services, ref, async () => {
    const run = await runToChange(services, ref)
    if (isOver(run)) return
    // A message that has arrived after all has an executor to stop. If that cannot be told, nothing is ended.
    if (pendingOf(run)) await inspect(services, await openSession(services.dsh, ref.sessionId), run)
    await (isStarted(services.runs.get(ref)!) ? endRun(services, ref) : services.runs.discard(ref))
  })
}

export async function limitTokens(services: Services, ref: RunRef, tokens: number | null): Promise<void> {
  await act(services, ref, async () => {
    if (isOver(await runToChange(services, ref))) throw new Refusal('run-changed')
    await services.runs.commit(ref, { type: 'limited', tokens: tokens ?? undefined })
  })
  await drive(services, ref)
}

export async function switchAutomatic(services: Services, ref: RunRef, on: boolean): Promise<void> {
  // At once: the end of a phase may be ahead of this request for the lock.
  if (!on) services.runs.note(ref, { type: 'switched', on })
  await act(services, ref, async () => {
    const run = await runToChange(services, ref)
    if (on && !offersOf(services, run).automatic) throw new Refusal('run-changed')
    if (run.setup.division) await services.runs.commit(ref, { type: 'switched', on })
  })
  await drive(services, ref)
}
