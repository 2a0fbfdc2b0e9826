/** Drafts the attempt that a slot names: the next phase, a phase again, the plan again, or one that stalled. */
import { joinChecks, type Offers, type Safeguards, type Slot, type StartRequest } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import { divide, type Division } from '../../plan/phases/division.ts'
import { cleanCheck, safeguardsOf } from '../../plan/phases/safeguards.ts'
import { FIXES_WORDING } from '../../prompts/runs/fixes-wording.ts'
import { requireNoteFits } from '../../session/requirements.ts'
import type { RunReader } from '../engine/store.ts'
import { changesByPhase } from '../files/changes.ts'
import { apply, asIfWritten, makeWay } from '../model/apply.ts'
import { attemptsFrom, isAtWork } from '../model/attempts.ts'
import { limitBarsStart } from '../model/bounds.ts'
import { allCommandsOf } from '../model/due-checks.ts'
import { withFixes } from '../model/fixes.ts'
import { inheritedChoices } from '../model/next-start.ts'
import { offersOf } from '../model/offers.ts'
import { checkOf, refAfter, type Run } from '../model/run.ts'
import { nextSlot, sameSlot } from '../model/slots.ts'
import { undoOffersOf } from '../model/undo-offers.ts'
import { withLaterWords } from '../model/said.ts'
import { workplaceOf } from '../model/workplace.ts'
import { divideAgain } from './again.ts'
import { nextRunOf } from './compose.ts'
import { type Draft, draftOf } from './message.ts'
import type { StartServices } from './services.ts'
import { siteOf } from './trials.ts'

export type Wishes = Omit<StartRequest, 'language'>

/**
 * A start rests on the slot's own run, and also on the `earlier` run if the slot begins a new run. At least one of the
 * two exists.
 */
export interface Grounds {
  run?: Run
  earlier?: Run
}

/** Returns what the user can do to a run, given what has become of the plan's next one. */
export const currentOffers = (runs: RunReader, run: Run): Offers => offersOf(run, runs.get(refAfter(run.ref)))

function isOffered(runs: RunReader, { run, earlier }: Grounds, slot: Slot): boolean {
  if (!run) return sameSlot(currentOffers(runs, earlier!).runAgain, slot)
  if (run.redo?.isDue) return !run.undoing && sameSlot(nextSlot(run, run.redo.position), slot)
  const { next, phaseAgain, retry, fixes } = currentOffers(runs, run)
  const redo = undoOffersOf(run, runs.get(refAfter(run.ref))).phases[slot.position]?.redo
  return (
    !earlier?.attempts.some(isAtWork) && [next, phaseAgain, redo, retry, fixes].some(offered => sameSlot(offered, slot))
  )
}

/** Returns the grounds of a start as its undo would leave them. `from` is the first phase to undo in the run before. */
export function afterUndo({ run, earlier }: Grounds, slot: Slot, from: number = 0): Grounds {
  function undone(before: Run, position: number): Run {
    const sessionIds = attemptsFrom(before, position).map(({ sessionId }) => sessionId)
    return sessionIds.length > 0 ? asIfWritten(before, { position, sessionIds }) : before
  }
  return earlier ? { run, earlier: undone(earlier, from) } : { run: undone(run!, slot.position) }
}

function divisionFor(earlier: Run, before: Division | undefined, wishes: Wishes): Division | undefined {
  const { phases, starts, phased = phases !== undefined || before !== undefined } = wishes
  if (!phased) return undefined
  return phases ? divideAgain(earlier, phases, starts) : (before ?? earlier.setup.division ?? divide(earlier.plan))
}

/** The slot of a new phase of fixes brings its phase along, which every check of the run guards. */
function withPhaseOf(runs: RunReader, run: Run, slot: Slot): Run {
  if (!sameSlot(currentOffers(runs, run).fixes, slot)) return run
  const comments = run.comments!
  const title = FIXES_WORDING[run.setup.language].title(comments.length)
  return withFixes(run, { title, comments, check: joinChecks(allCommandsOf(run)) })
}

function withCheck(run: Run, position: number, check: string | undefined): Run {
  const command = check && cleanCheck(check)
  const isNew = command !== undefined && command !== (checkOf(run, position) ?? '')
  return isNew ? apply(run, { type: 'check-set', position, command }) : run
}

/**
 * Makes the run as the start would leave it. Only when a new run begins can the user say how it is divided, and whether
 * it goes on by itself.
 */
function runFor({ run, earlier }: Grounds, wishes: Wishes): Run {
  const { automatic } = wishes
  if (!earlier) return run!
  const anew = nextRunOf(earlier, wishes.unticked)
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

/** Drafts the slot's message. A message that stalled is written anew, since the user may have said more meanwhile. */
export async function draftFor(services: StartServices, grounds: Grounds, wishes: Wishes, at: number): Promise<Draft> {
  const { slot, trials } = wishes
  const { earlier } = grounds
  const own = grounds.run && withPhaseOf(services.runs, grounds.run, slot)
  if (!earlier && limitBarsStart(own!)) throw new Refusal('past-token-limit', { limit: own!.setup.tokenLimit })
  if (!isOffered(services.runs, grounds, slot))
    throw new Refusal(own?.changedFile ? 'plan-file-changed' : 'run-changed')
  const inherited = inheritedChoices((own ?? earlier)!, slot)
  const { model = inherited.model, note = inherited.note } = wishes
  const unticked = wishes.unticked
    ? withLaterWords((earlier ?? own)!, wishes.unticked, wishes.tickedLater)
    : inherited.unticked
  requireNoteFits(note)
  // A new run takes its checks from the request, and none from the run before.
  const check = wishes.check ?? (earlier ? undefined : inherited.check)
  const run = withCheck(runFor({ run: own, earlier }, { ...wishes, unticked }), slot.position, check)
  const workplace = workplaceOf((earlier ?? own)!).directory
  const directory = workplace === run.setup.location.directory ? undefined : workplace
  const drafted = earlier
    ? await services.trials.addTo({ ...run, setup: { ...run.setup, model, note } }, trials, workplace)
    : makeWay(run, slot.position)
  const ownCheck = [checkOf(run, slot.position) ?? '']
  const failed =
    trials && !earlier ? await services.trials.failures(trials, siteOf(run, workplace), ownCheck) : undefined
  const changes = await changesByPhase(services, drafted)
  return draftOf(drafted, slot, { model, note, unticked, directory }, at, changes, failed)
}

/** Drafts the slot's message, and refuses if it is not the one that the user was shown. */
export async function draftAsShown(services: StartServices, grounds: Grounds, wishes: Wishes): Promise<Draft> {
  const { shown } = wishes
  const draft = await draftFor(services, grounds, wishes, shown?.at ?? Date.now())
  if (shown && shown.digest !== draft.digest) throw new Refusal('preview-changed')
  return draft
}
