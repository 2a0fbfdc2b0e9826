/** A run as the browser gets it. */
import type { ModelChoice, Phase, Run as ShownRun, RunSummary } from '../contract.ts'
import { sameModel } from '../contract/models.ts'
import { numberingOf, phaseTitle } from '../plan/runs/division.ts'
import {
  actionsOf,
  type Attempt,
  hasArrived,
  isBusy,
  isDone,
  isOver,
  NO_PROGRESS,
  pendingOf,
  positionOf,
  type Run,
  stepBetweenPhases,
} from './run.ts'
import { usageOf } from './usage.ts'

export const modelOf = ({ seen, model }: Attempt): ModelChoice | undefined => seen?.model ?? model

function rowOf(run: Run, attempts: Attempt[]): Omit<Phase, 'title' | 'number'> {
  const attempt = attempts.at(-1)
  if (!attempt)
    return {
      ...NO_PROGRESS,
      state: 'waiting',
      sessionId: null,
      earlier: [],
      model: null,
      modelName: null,
      note: '',
      marked: false,
    }
  const { sessionId, seen, note, marked = false } = attempt
  const model = modelOf(attempt)
  const isNamed = model && attempt.model && sameModel(model, attempt.model)
  return {
    ...(seen?.progress ?? { ...NO_PROGRESS, state: 'running' }),
    ...(isDone(attempt) && (run.finished || !isBusy(attempt)) && { state: 'done', reason: null, failure: null }),
    sessionId,
    earlier: attempts.slice(0, -1).map(other => other.sessionId),
    model: model ?? null,
    modelName: (isNamed ? attempt.modelName : undefined) ?? null,
    note,
    marked,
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
  return phases.with(position, { ...phases[position]!, ...standing, marked: false })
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
  runAgain: null,
  automatic: false,
  end: false,
}

/** `damaged` means that its record cannot be read, so that nothing which would change it is offered. */
export function viewOf(run: Run, later?: Run, damaged: boolean = false): ShownRun {
  const { ref, review, title, route, setup, trouble } = run
  const phases = withHandoff(run, phasesOf(run))
  const position = positionOf(run)
  const pending = pendingOf(run)
  const step = stepBetweenPhases(run)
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
    automatic: isOver(run) ? 'off' : run.automatic,
    failure: shownTrouble?.failure ?? null,
    retryAt: shownTrouble?.retryAt ?? null,
    retryOn: pending?.model ? { model: pending.model, modelName: pending.modelName ?? null } : null,
    hold: step.kind === 'hold' ? step.hold : null,
    forgotten: run.forgotten ?? false,
    usage: usageOf(run.attempts.filter(hasArrived), setup.tokenLimit),
    can: { ...actionsOf(run, later), ...(damaged && NOTHING_TO_DO) },
  }
}
