/** The user starts the next phase, a phase again or the plan again, or retries one of those. */
import { isDeepStrictEqual } from 'node:util'
import { type Execution, sameChoice, type Slot, type StartPreview } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import { outline } from '../../plan/markdown/outline.ts'
import { proposalAt } from '../../plan/phases/division.ts'
import { cleanCheck } from '../../plan/phases/safeguards.ts'
import { openSession } from '../../session/subject.ts'
import { lookUp } from '../adoption/find.ts'
import type { PlanLock } from '../engine/engine.ts'
import { prepareUndo } from '../files/prepare-undo.ts'
import { apply } from '../model/apply.ts'
import { attemptsFrom, hasArrived, isStarted, pendingOf } from '../model/attempts.ts'
import { type Attempt, checkOf, type Run } from '../model/run.ts'
import { saidToExecutors } from '../model/said.ts'
import { sameSlot, slotOf } from '../model/slots.ts'
import { statusOf } from '../model/status.ts'
import { offerAgain } from '../start/again.ts'
import { type Correction, correctionOf, requireRoomFor } from '../start/correction.ts'
import { afterUndo, draftAsShown, draftFor, type Grounds, type Wishes } from '../start/draft.ts'
import { sessionTitle } from '../start/link.ts'
import { requireStartable } from '../start/obstacles.ts'
import { previewOf } from '../start/preview.ts'
import { inspect } from '../start/settle.ts'
import { startAttempt } from '../start/start-attempt.ts'
import { runToChange, type SteeringServices } from './steer.ts'
import { carryOut } from './undo.ts'

async function groundsOf(services: SteeringServices, { run: ref, position, attempt }: Slot): Promise<Grounds> {
  if (ref.number === 0 || position + attempt > 0) return { run: await runToChange(services, ref) }
  const run = await lookUp(services, ref)
  if (run && isStarted(run)) return { run }
  return { run: run && pendingOf(run) && run, earlier: await runToChange(services, { ...ref, number: ref.number - 1 }) }
}

/** A start that undoes work first begins on other files than any trial saw. */
const untried = (wishes: Wishes): Wishes => ({ ...wishes, trials: undefined })

const correctionIn = async (planner: Session, { run, earlier }: Grounds, slot: Slot): Promise<Correction | undefined> =>
  run && !earlier ? correctionOf(planner, run, slot.position) : undefined

const corrected = ({ run }: Grounds, { event }: Correction): Grounds => ({ run: apply(run!, event) })

/** Makes the file's text of a phase that runs again the run's own, unless the user has chosen the old one. */
async function followingFile(
  services: SteeringServices,
  lock: PlanLock,
  planner: Session,
  grounds: Grounds,
  wishes: Wishes,
): Promise<Grounds> {
  const { slot, followFile, shown, undo } = wishes
  const correction = followFile === false ? undefined : await correctionIn(planner, grounds, slot)
  if (!correction) return grounds
  // An executor can write that file too, so its text goes in the user's name only at their word.
  if (!followFile && !shown) throw new Refusal('plan-file-changed')
  requireRoomFor(grounds.run!, correction.event.edition)
  // A start that is refused must change nothing.
  const assumed = corrected(grounds, correction)
  const { run, order } = await draftAsShown(
    services,
    undo ? afterUndo(assumed, slot) : assumed,
    undo ? untried(wishes) : wishes,
  )
  await requireStartable(services, planner, run, order.model)
  if (undo) await prepareUndo(services, grounds.run!, slot.position, undo)
  return { run: await services.engine.dispatch(slot.run, correction.event, lock) }
}

export async function previewStart(
  services: SteeringServices,
  wishes: Wishes & { undoFirst?: boolean; undoFrom?: number },
): Promise<StartPreview> {
  const { dsh } = services
  const planner = await openSession(dsh, wishes.slot.run.sessionId)
  const stored = await groundsOf(services, wishes.slot)
  const correction = await correctionIn(planner, stored, wishes.slot)
  const grounds = correction && wishes.followFile !== false ? corrected(stored, correction) : stored
  const at = Date.now()
  const assumed = wishes.undoFirst ? afterUndo(grounds, wishes.slot, wishes.undoFrom) : grounds
  const draft = await draftFor(services, assumed, wishes.undoFirst ? untried(wishes) : wishes, at)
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
    said: saidToExecutors(spokenIn, spokenIn.attempts, order.unticked),
    check: checkOf(run, order.position) ?? '',
    leftOff: proposalAt(run.plan, division, order.position).leftOff,
    correction: correction?.shown,
    again: assumed.earlier && offerAgain(services, assumed.earlier, wishes.starts),
    phased: division !== undefined,
    phases: (division ?? grounds.earlier?.setup.division ?? outline(run.plan)).phases.length,
  }
}

/** Repeating a request gives the same result. */
export function startSlot(services: SteeringServices, wishes: Wishes): Promise<Execution> {
  const { slot, model, note, unticked, check } = wishes
  const asksFor = (run: Run, attempt: Attempt): boolean =>
    (check === undefined || cleanCheck(check) === (checkOf(run, attempt.position) ?? '')) &&
    (note === undefined || note === attempt.note) &&
    (unticked === undefined || isDeepStrictEqual(new Set(unticked), new Set(attempt.unticked))) &&
    (model === undefined || (attempt.model !== undefined && sameChoice(model, attempt.model)))

  return services.engine.withLock(slot.run, async lock => {
    const planner = await openSession(services.dsh, slot.run.sessionId)
    await services.trials.stop(slot.run)
    const stored = services.runs.get(slot.run)
    const found = stored && pendingOf(stored) && (await inspect(services, lock, planner, stored))
    const grounds = await groundsOf(services, slot)
    const started = grounds.run?.attempts.find(
      attempt => hasArrived(attempt) && sameSlot(slotOf(grounds.run!, attempt), slot),
    )
    if (!started) {
      const current = await followingFile(services, lock, planner, grounds, wishes)
      if (wishes.undo) return undoAndStart(services, lock, planner, current, untried(wishes))
      return startAttempt(services, lock, planner, current, wishes)
    }
    if (!asksFor(grounds.run!, started)) throw new Refusal('already-handled', { sessionId: started.sessionId })
    return { route: 'fresh', sessionId: started.sessionId, warnings: found?.warnings ?? [] }
  })
}

/** Undoes earlier work, and starts the slot. Whatever would refuse the start does so before a file is touched. */
async function undoAndStart(
  services: SteeringServices,
  lock: PlanLock,
  planner: Session,
  grounds: Grounds,
  wishes: Wishes,
): Promise<Execution> {
  const { slot, check, shown } = wishes
  const { position: from = 0, ...consent } = wishes.undo!
  const { run, order } = await draftAsShown(services, afterUndo(grounds, slot, from), wishes)
  await requireStartable(services, planner, run, order.model)

  const { earlier } = grounds
  const [undone, position] = earlier ? [earlier, from] : [grounds.run!, slot.position]
  // After a start that failed, the same request finds the undo done.
  if (attemptsFrom(undone, position).length === 0) return startAttempt(services, lock, planner, grounds, wishes)
  const ordered = await prepareUndo(services, undone, position, consent)
  if (earlier) {
    await carryOut(services, lock, earlier, ordered)
    return startAttempt(services, lock, planner, { ...grounds, earlier: services.runs.get(earlier.ref) }, wishes)
  }
  const { model, note, unticked } = order
  await carryOut(services, lock, undone, ordered, { position, model, note, unticked, check, shown })
  return resultOfRedo(services.runs.get(slot.run)!)
}

function resultOfRedo(run: Run): Execution {
  const status = statusOf(run)
  if (pendingOf(run) && 'failure' in status) throw new Refusal(status.failure.code, status.failure)
  return { route: 'fresh', sessionId: run.attempts.at(-1)!.sessionId, warnings: [] }
}
