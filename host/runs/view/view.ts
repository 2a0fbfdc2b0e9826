/** A run as the browser gets it. */
import type { ModelChoice, Phase, Run as ShownRun, RunSummary } from '../../contract.ts'
import { sameModel } from '../../contract/models.ts'
import { numberingOf, phaseTitle } from '../../plan/phases/division.ts'
import { holdsReport, isChecking, isExhausted } from '../model/check-record.ts'
import {
  actionsOf,
  type Attempt,
  checkOf,
  hasArrived,
  isBusy,
  isDone,
  isOver,
  isSetAside,
  NO_PROGRESS,
  pendingOf,
  positionOf,
  type Run,
  type Step,
  stepBetweenPhases,
  usageOfRun,
} from '../model/run.ts'
import { undoOffersOf } from '../model/undo-offers.ts'

export const modelOf = ({ seen, model }: Attempt): ModelChoice | undefined => seen?.model ?? model

/** The log does not show a report that its check has held back, nor that a check is running. */
function heldReportOf(attempt: Attempt): Partial<Phase> {
  const { check, seen } = attempt
  if (isDone(attempt))
    return check?.held === undefined ? {} : { report: { status: 'done', notes: check.held }, answer: null }
  if (isChecking(check)) return { state: 'running', reason: null, failure: null }
  if (!holdsReport(check)) return {}
  const { state, reason, failure } = seen?.progress ?? {}
  // After the last try, only the executor's closing message was left to fail.
  const waitsOnCheck =
    reason === 'no-report' || state === 'done' || (isExhausted(check) && failure?.code === 'executor-failed')
  return waitsOnCheck ? { state: 'needs-you', reason: 'check-failed', failure: null, report: null } : {}
}

function rowOf(run: Run, attempts: Attempt[]): Omit<Phase, 'title' | 'number' | 'check' | 'pauseAfter'> {
  const attempt = attempts.at(-1)
  if (!attempt || isSetAside(attempt))
    return {
      ...NO_PROGRESS,
      state: 'waiting',
      sessionId: null,
      earlier: attempts.map(other => other.sessionId),
      versions: [],
      model: null,
      modelName: null,
      note: '',
      marked: false,
      lastCheck: null,
      refusals: 0,
    }
  const { sessionId, seen, note, marked = false, check } = attempt
  const model = modelOf(attempt)
  const isNamed = model && attempt.model && sameModel(model, attempt.model)
  return {
    ...(seen?.progress ?? { ...NO_PROGRESS, state: 'running' }),
    ...heldReportOf(attempt),
    ...(isDone(attempt) && (run.finished || !isBusy(attempt)) && { state: 'done', reason: null, failure: null }),
    sessionId,
    earlier: attempts.slice(0, -1).map(other => other.sessionId),
    versions: attempts.map(({ version = 0 }) => version),
    model: model ?? null,
    modelName: (isNamed ? attempt.modelName : undefined) ?? null,
    note,
    marked,
    lastCheck: check?.last ?? null,
    refusals: check?.refused ?? 0,
  }
}

/** One row for each phase, by the attempts that have arrived. */
export function phasesOf(run: Run): Phase[] {
  const { division } = run.setup
  const byPosition = Map.groupBy(run.attempts.filter(hasArrived), ({ position }) => position)
  const { numbers } = numberingOf(division)
  const titles = division?.phases.map(phaseTitle) ?? [run.title]
  return titles.map((title, position) => ({
    ...rowOf(run, byPosition.get(position) ?? []),
    title,
    number: numbers[position]!,
    check: checkOf(run, position) ?? null,
    pauseAfter: run.setup.pauseAfter?.includes(position) ?? false,
  }))
}

function withHandoff(run: Run, phases: Phase[]): Phase[] {
  const pending = pendingOf(run)
  if (!pending) return phases
  const { position, handoff } = pending
  const failure = { ...(handoff.failure ?? { code: 'interrupted' as const }), retryable: true }
  const standing =
    handoff.state === 'starting'
      ? ({ ...NO_PROGRESS, state: 'running' } as const)
      : ({ state: 'failed', reason: 'error', failure } as const)
  return phases.with(position, { ...phases[position]!, ...standing, marked: false, lastCheck: null })
}

/** A phase that is about to be reminded, or tried on the stronger model, does not need the user even for a moment. */
function withRescue(run: Run, step: Step, phases: Phase[]): Phase[] {
  const isAtOnce = step.kind === 'nudge' ? step.stall.nudge === 'report' : step.kind === 'start' && step.model
  if (!isAtOnce || run.trouble) return phases
  const position = positionOf(run)
  return phases.with(position, { ...phases[position]!, state: 'running', reason: null, failure: null })
}

function stateOf(run: Run, current: Phase): RunSummary['state'] {
  if (run.endedAt !== undefined) return 'ended'
  if (run.finished) return 'done'
  // The last phase is done, and an earlier one's session is still at work.
  return current.state === 'done' ? 'running' : current.state
}

const NOTHING_TO_DO = {
  next: null,
  retry: null,
  phaseAgain: null,
  markDone: null,
  continue: null,
  check: false,
  runAgain: null,
  automatic: false,
  edit: false,
  end: false,
}

/** `damaged` means that its record cannot be read, so that nothing which would change it is offered. */
export function viewOf(run: Run, later?: Run, damaged: boolean = false): ShownRun {
  const { ref, review, title, route, setup, trouble } = run
  const position = positionOf(run)
  const pending = pendingOf(run)
  const step = stepBetweenPhases(run)
  const phases = withRescue(run, step, withHandoff(run, phasesOf(run)))
  const outage = step.kind === 'nudge' && step.stall.nudge === 'outage' && !trouble ? step.stall : undefined
  // A hand-off that failed says so on its phase's row.
  const shownTrouble = pending ? undefined : trouble
  return {
    ref,
    review,
    title,
    route,
    state: stateOf(run, phases[position]!),
    position,
    count: phases.length,
    number: phases[position]!.number,
    total: numberingOf(setup.division).total,
    phased: setup.division !== undefined,
    phases,
    skipped: setup.division?.skipped.map(heading => phaseTitle([heading])) ?? [],
    doneBefore: setup.division?.skipped.flatMap(({ why }, index) => (why === 'done' ? [index] : [])) ?? [],
    automatic: isOver(run) ? 'off' : run.automatic,
    failure: shownTrouble?.failure ?? null,
    retryAt: outage?.at ?? shownTrouble?.retryAt ?? null,
    retryOn: pending?.model ? { model: pending.model, modelName: pending.modelName ?? null } : null,
    hold: step.kind === 'hold' ? step.hold : null,
    edits: (run.edits ?? []).map(({ at, source }) => ({ at, source })),
    forgotten: run.forgotten ?? false,
    undo: undoOffersOf(run, later, damaged),
    usage: usageOfRun(run),
    can: { ...actionsOf(run, later), ...(damaged && NOTHING_TO_DO) },
  }
}
