import type { TFunction } from 'i18next'
import type { Phase, ReviewRef, Run, RunRef, RunSummary, Slot } from '../../host/contract.ts'
import { effortName } from './names.ts'

/** The hand-offs that the user can ask for. */
export type StartKind = 'next' | 'retry' | 'phaseAgain' | 'runAgain'

export const runId = ({ sessionId, planSeq, number }: RunRef) => `${sessionId}/${planSeq}/${number}`

/** A planner's latest run, or the one that an executor is part of. */
export function ownRun(runs: Run[], sessionId: string): Run | undefined {
  const [latest] = runs
  if (latest?.ref.sessionId === sessionId) return latest
  return (
    runs.find(({ phases }) =>
      phases.some(phase => phase.sessionId === sessionId || phase.earlier.includes(sessionId)),
    ) ?? latest
  )
}

export const lastStarted = ({ phases }: Run) => phases.findLast(({ state }) => state !== 'waiting')

/** Where the browser keeps the unsent note of one hand-off, apart from the plan's own. */
export function noteKeyOf({ review }: Run, { run, position, attempt }: Slot): ReviewRef {
  return { ...review, callId: `${review.callId}/${run.number}/${position}/${attempt}` }
}

/** The run's state in a few words. */
export function summaryOf(t: TFunction, { state, phased, position, count }: RunSummary) {
  return phased ? t(`runs.phased.${state}`, { number: position + 1, total: count }) : t(`runs.whole.${state}`)
}

export function modelOf(t: TFunction, { model, modelName }: Phase) {
  return model && [modelName ?? model.model, model.effort && effortName(t, model.effort)].filter(Boolean).join(' · ')
}
