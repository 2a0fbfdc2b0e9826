/** This file shows a run as the browser gets it. */
import {
  type ModelChoice,
  type NextStart,
  type Offers,
  type Run as ShownRun,
  type RunSummary,
  sameModel,
  type Slot,
} from '../../contract.ts'
import { phaseTitle } from '../../plan/phases/division.ts'
import { currentAttempts, pendingOf, startedCount, usageOfRun } from '../model/attempts.ts'
import { inheritedChoices } from '../model/next-start.ts'
import { canResume, obstacleToFixes, offersOf, waysOnOf } from '../model/offers.ts'
import { isOver, isPhased, numberingIn, type Run } from '../model/run.ts'
import { needsUser, statusOf } from '../model/status.ts'
import { undoOffersOf } from '../model/undo-offers.ts'
import { verdictOf } from '../model/verdict.ts'
import { phaseRowsOf } from './phases.ts'

const NOTHING_TO_DO: Omit<Offers, 'review'> = {
  next: null,
  retry: null,
  phaseAgain: null,
  markDone: null,
  continue: null,
  check: false,
  checkAgain: false,
  tests: null,
  runAgain: null,
  fixes: null,
  withdrawFixes: null,
  automatic: false,
  edit: false,
  commit: false,
  end: false,
}

/** Returns what the header, the Plans page and a notification show of a run. The tab shows the same, and more. */
export function summaryOf(run: Run): RunSummary {
  const status = statusOf(run)
  const { numbers, total } = numberingIn(run)
  // A hand-off that failed says so in its own status.
  const trouble = pendingOf(run) && !run.undoing ? undefined : run.trouble
  return {
    ...status,
    count: numbers.length,
    number: numbers[status.position]!,
    total,
    causeNumber: 'cause' in status ? numbers[status.cause]! : null,
    phased: isPhased(run),
    needsUser: needsUser(run, status),
    canResume: canResume(run, status),
    trouble: trouble ? { failure: trouble.failure, retryAt: trouble.retryAt } : null,
    verdict: status.state === 'done' ? verdictOf(run) : null,
  }
}

/** Returns the name under which the user chose this model in this run, if they did. */
function nameIn({ attempts }: Run, model: ModelChoice): string | null {
  return attempts.findLast(attempt => attempt.model && sameModel(attempt.model, model))?.modelName ?? null
}

function nextStartOf(run: Run, slot: Slot): NextStart {
  const { model, note, check } = inheritedChoices(run, slot)
  return { slot, model, modelName: nameIn(run, model), note, check }
}

/** `later` is the plan's next run. `damaged` means that the record cannot be read, so nothing may change it. */
export function viewOf(run: Run, later?: Run, damaged: boolean = false): ShownRun {
  const { ref, review, title, route, setup } = run
  const summary = { ...summaryOf(run), ...(damaged && { canResume: false }) }
  const can = { ...offersOf(run, later), ...(damaged && NOTHING_TO_DO) }
  const offered = can.next ?? can.retry
  return {
    ...summary,
    ref,
    review,
    title,
    route,
    phases: phaseRowsOf(run),
    skipped: setup.division?.skipped.map(heading => phaseTitle([heading])) ?? [],
    doneBefore: setup.division?.skipped.flatMap(({ why }, index) => (why === 'done' ? [index] : [])) ?? [],
    automatic: isOver(run) ? 'off' : run.automatic,
    started: startedCount(run),
    next: offered && nextStartOf(run, offered),
    waysOn: waysOnOf(summary, can),
    edits: (run.edits ?? []).map(({ at, source }) => ({ at, source })),
    forgotten: run.forgotten ?? false,
    finalCheck: currentAttempts(run).at(-1)?.finalCheck?.last ?? null,
    comments: run.comments ?? [],
    fixesObstacle: obstacleToFixes(run, later),
    undo: undoOffersOf(run, later, damaged),
    usage: usageOfRun(run),
    can,
  }
}
