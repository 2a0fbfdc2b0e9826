import type { TFunction } from 'i18next'
import type { Phase, ReviewRef, Run, RunRef, RunsPage, Slot } from '../../host/contract.ts'
import { effortName } from './names.ts'

/** The hand-offs that the user can ask for. */
export type StartKind = 'next' | 'retry' | 'phaseAgain' | 'runAgain' | 'fixes'

export const runId = ({ sessionId, planSeq, number }: RunRef) => `${sessionId}/${planSeq}/${number}`

const isOver = ({ state }: Run) => state === 'done' || state === 'ended'

/** One in place cannot, once its session has turned to another plan. Its fixes can. */
export const canGoOn = (run: Run) => !isOver(run) && (run.route === 'fresh' || run.phased)

/** The run that the session carries out. */
export const ownRun = ({ runs, own }: RunsPage) => runs.find(({ ref }) => own !== null && runId(ref) === runId(own))

export const lastStarted = ({ phases, started }: Run): Phase | undefined => phases[started - 1]

/** The phase's report is still to come, without the user's help. */
export const isAhead = ({ state }: Phase) => state === 'waiting' || state === 'running' || state === 'retrying'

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

export function modelOf(t: TFunction, { model, modelName }: Pick<Phase, 'model' | 'modelName'>) {
  return model && [modelName ?? model.model, model.effort && effortName(t, model.effort)].filter(Boolean).join(' · ')
}
