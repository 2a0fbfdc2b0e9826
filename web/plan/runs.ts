import type { TFunction } from 'i18next'
import type { Phase, ReviewRef, Run, RunRef, RunSummary, Slot } from '../../host/contract.ts'
import { effortName } from './names.ts'

/** The hand-offs that the user can ask for. */
export type StartKind = 'next' | 'retry' | 'phaseAgain' | 'runAgain'

export const runId = ({ sessionId, planSeq, number }: RunRef) => `${sessionId}/${planSeq}/${number}`

const isOver = ({ state }: Run) => state === 'done' || state === 'ended'

/** One in place cannot, once its session has turned to another plan. */
export const canGoOn = (run: Run) => !isOver(run) && run.route === 'fresh'

/**
 * The run that an executor is part of. In a planner its latest, unless that is over and an earlier one can still go on.
 */
export function ownRun(runs: Run[], sessionId: string): Run | undefined {
  const [latest] = runs
  if (latest?.ref.sessionId === sessionId) {
    return (isOver(latest) && runs.find(run => run.ref.sessionId === sessionId && canGoOn(run))) || latest
  }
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

/** And the unsent question to the planner about a run. */
export function questionKeyOf({ review, ref }: Run): ReviewRef {
  return { ...review, callId: `${review.callId}/${ref.number}/question` }
}

/** As in "2/5 Store". */
export const placedTitle = ({ total }: Run, { number, title }: Phase) => `${number}/${total} ${title}`

/** The run's state in a few words. */
export function summaryOf(t: TFunction, { state, phased, number, total, retryAt }: RunSummary) {
  if (state === 'failed' && retryAt !== null) return t('runs.retrying')
  return phased ? t(`runs.phased.${state}`, { number, total }) : t(`runs.whole.${state}`)
}

export function modelOf(t: TFunction, { model, modelName }: Pick<Phase, 'model' | 'modelName'>) {
  return model && [modelName ?? model.model, model.effort && effortName(t, model.effort)].filter(Boolean).join(' · ')
}
