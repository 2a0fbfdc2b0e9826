/**
 * Drafts the attempt that a slot names: the next phase, a phase again, the plan again, or one of those that stalled.
 */
import type { Execution, Safeguards, Slot, StartRequest } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import { requireNoteFits } from '../../session/requirements.ts'
import type { Services } from '../../services.ts'
import { divide, type Division } from '../../plan/phases/division.ts'
import { cleanCheck, safeguardsOf } from '../../plan/phases/safeguards.ts'
import { divideAgain } from './again.ts'
import { changesByPhase } from '../files/changes.ts'
import { again } from './compose.ts'
import { release } from '../executor/end.ts'
import { handOff } from './handoff.ts'
import { type Draft, draftOf } from './message.ts'
import { requireStartable } from './obstacles.ts'
import {
  actionsOf,
  apply,
  type Attempt,
  checkOf,
  currentAttempts,
  hasArrived,
  isBusy,
  isDone,
  isSetAside,
  isStronger,
  makeWay,
  pendingOf,
  type Run,
  slotOf,
} from '../model/run.ts'
import { runKey } from '../engine/store.ts'
import { undoOffersOf } from '../model/undo-offers.ts'
import { modelOf } from '../view/view.ts'

export type Wishes = Omit<StartRequest, 'language'>

/** The slot's own run, and if the slot is its start, the run before. At least one exists. */
export interface Grounds {
  run?: Run
  earlier?: Run
}

export const sameSlot = (a: Slot | null | undefined, b: Slot): boolean =>
  a != null && runKey(a.run) === runKey(b.run) && a.position === b.position && a.attempt === b.attempt

const laterThan = ({ runs }: Services, { ref }: Run): Run | undefined => runs.get({ ...ref, number: ref.number + 1 })

export function offersOf(services: Services, run: Run): ReturnType<typeof actionsOf> {
  return actionsOf(run, laterThan(services, run))
}

function isOffered(services: Services, { run, earlier }: Grounds, slot: Slot): boolean {
  if (!run) return sameSlot(offersOf(services, earlier!).runAgain, slot)
  const { next, phaseAgain, retry } = offersOf(services, run)
  const redo = undoOffersOf(run, laterThan(services, run)).phases[slot.position]?.redo
  const isBeside = earlier?.attempts.filter(hasArrived).some(isBusy)
  return !isBeside && [next, phaseAgain, redo, retry].some(offered => sameSlot(offered, slot))
}

function divisionFor(earlier: Run, before: Division | undefined, wishes: Wishes): Division | undefined {
  const { phases, starts, phased = phases !== undefined || before !== undefined } = wishes
  if (!phased) return undefined
  return phases ? divideAgain(earlier, phases, starts) : (before ?? earlier.setup.division ?? divide(earlier.plan))
}

function withCheck(run: Run, { slot: { position }, check }: Wishes): Run {
  return check === undefined ? run : apply(run, { type: 'check-set', position, command: cleanCheck(check) })
}

/** The run as it is to be. Only at its start can the user say how it is divided, and whether it goes on by itself. */
function runFor({ run, earlier }: Grounds, wishes: Wishes): Run {
  const { automatic } = wishes
  if (!earlier) return run!
  const anew = again(earlier, wishes.unticked)
  const { setup, automatic: before } = run ?? anew
  const division = divisionFor(earlier, setup.division, wishes)
  const isAutomatic = division !== undefined && (automatic ?? before === 'on')
  // A start that stalled is retried with the safeguards that the user saw for it.
  const kept: Safeguards = run && run.setup.division === division ? run.setup : {}
  const { checks = kept.checks, pauseAfter = kept.pauseAfter, strongerModel = kept.strongerModel } = wishes
  const tokenLimit = wishes.tokenLimit ?? kept.tokenLimit
  const safeguards = safeguardsOf({ checks, pauseAfter, strongerModel, tokenLimit }, division?.phases.length ?? 1)
  return {
    ...anew,
    setup: { ...setup, carried: anew.setup.carried, division, ...safeguards },
    automatic: isAutomatic ? 'on' : 'off',
  }
}

/** A message that stalled is written anew, since the user may have said more meanwhile. */
export async function draftFor(services: Services, grounds: Grounds, wishes: Wishes, at: number): Promise<Draft> {
  const { slot } = wishes
  if (!isOffered(services, grounds, slot))
    throw new Refusal(grounds.run?.changedFile ? 'plan-file-changed' : 'run-changed')
  const from = (grounds.run ?? grounds.earlier)!
  const pending = grounds.run && pendingOf(grounds.run)
  const stalled = pending && sameSlot(slotOf(from, pending), slot) ? pending : undefined
  const before = stalled ?? from.attempts.findLast(hasArrived)
  const isUsual = (attempt: Attempt): boolean => hasArrived(attempt) && !isStronger(from, attempt)
  const isRedoOfLast = slot.attempt > 0 && before?.position === slot.position && !isSetAside(before)
  const leader = stalled ?? (isRedoOfLast ? before : from.attempts.findLast(isUsual))
  const model = wishes.model ?? (leader && modelOf(leader)) ?? from.setup.model
  const note = wishes.note ?? (grounds.run ? before?.note : undefined) ?? from.setup.note
  requireNoteFits(note)
  const unticked = wishes.unticked ?? before?.unticked
  const run = withCheck(runFor(grounds, { ...wishes, unticked }), wishes)
  const drafted = grounds.earlier ? { ...run, setup: { ...run.setup, model, note } } : makeWay(run, slot.position)
  return draftOf(drafted, slot, { model, note, unticked }, at, await changesByPhase(services, drafted))
}

export async function startAttempt(
  services: Services,
  planner: Session,
  grounds: Grounds,
  wishes: Wishes,
): Promise<Execution> {
  const { shown } = wishes
  const pending = grounds.run && pendingOf(grounds.run)
  if (pending && pending.handoff.state !== 'stalled')
    throw new Refusal('delivery-uncertain', { sessionId: pending.sessionId, retryable: true })
  const { run, order, digest } = await draftFor(services, grounds, wishes, shown?.at ?? Date.now())
  if (shown && shown.digest !== digest) throw new Refusal('preview-changed')
  const { position } = order
  const check = checkOf(run, position)
  // A new run is stored whole, with its first attempt.
  if (!grounds.earlier && check !== checkOf(grounds.run!, position)) {
    // A start that is refused must change nothing.
    await requireStartable(services, planner, run, order.model)
    await services.runs.commit(run.ref, { type: 'check-set', position, command: check ?? '' })
  }
  const replaced = currentAttempts(run)[position]
  const execution = await handOff(services, planner, run, order)
  if (replaced && !isDone(replaced))
    await release(services, run, replaced).catch((error: unknown) => services.dsh.warn(String(error)))
  return execution
}
