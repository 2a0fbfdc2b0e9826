/**
 * The words and the mark for a status, wherever it is shown. Each key is built from the status, so a new case fails
 * the type check until both languages have words for it.
 */
import type { TFunction } from 'i18next'
import {
  type Failure,
  hasFailed,
  LIMITS,
  type Phase,
  type PhaseStatus,
  type RunStatus,
  type RunSummary,
} from '../../host/contract.ts'
import { joinSentences } from './sentences.ts'

/** A hollow dot, a spinner, or an amber, red or green dot. */
export type Mark = 'idle' | 'busy' | 'warning' | 'error' | 'done'

type CaseOf<Status> = Status extends RunStatus ? `${Status['state']}.${Status['reason']}` : never
type Case = CaseOf<RunStatus>

const caseOf = ({ state, reason }: RunStatus) => `${state}.${reason}` as Case

/** Their summary says all that the user needs to know. */
const PLAIN_CASES = [
  'running.starting',
  'running.inspecting',
  'running.working',
  'running.checking',
  'running.reminding',
  'running.mending',
  'running.escalating',
  'running.continuing',
  'running.redoing',
  'done.null',
  'ended.null',
] as const satisfies Case[]

const isPlain = (name: Case): name is (typeof PLAIN_CASES)[number] => PLAIN_CASES.some(plain => plain === name)

/** A restart is no failure of the work, so it has a name of its own. */
function nameOf<Status extends RunStatus | PhaseStatus>(status: Status): Status['state'] | 'interrupted' {
  return status.reason === 'interrupted' ? 'interrupted' : status.state
}

function runNameOf(run: RunSummary) {
  if (run.state === 'done' && run.reason === 'check-failed') return 'done-check-failed'
  if (run.state === 'undoing' && run.trouble) return 'undo-unfinished'
  return nameOf(run)
}

const MARKS: Record<ReturnType<typeof runNameOf>, Mark> = {
  'waiting': 'idle',
  'running': 'busy',
  'retrying': 'warning',
  'needs-you': 'warning',
  'blocked': 'warning',
  'interrupted': 'warning',
  'failed': 'error',
  'undoing': 'busy',
  'undo-unfinished': 'warning',
  'done': 'done',
  'done-check-failed': 'warning',
  'ended': 'idle',
}

/** The run's state in a few words. */
export function summaryOf(t: TFunction, run: RunSummary): string {
  const { phased, number, total } = run
  return t(`runs.${phased ? 'phased' : 'whole'}.${runNameOf(run)}`, { number, total })
}

export function markOf(run: RunSummary): Mark {
  const mark = MARKS[runNameOf(run)]
  return run.needsUser && mark !== 'error' ? 'warning' : mark
}

/** Why the run stands as it does, in a sentence. */
export function reasonOf(t: TFunction, run: RunSummary): string | undefined {
  if (run.state === 'undoing' && run.trouble) return t(`runs.unfinishedUndo.${run.reason}`)
  const name = caseOf(run)
  if (isPlain(name)) return undefined
  if (name === 'done.check-failed' && !run.phased) return t('check.failedWhole')
  const time = run.state === 'retrying' ? new Date(run.retryAt) : undefined
  const { elsewhere, directory } = 'elsewhere' in run ? run : { elsewhere: '', directory: '' }
  return t(`runs.why.${name}`, { number: run.causeNumber ?? run.number, time, elsewhere, directory })
}

/** The failure that the reason speaks of. */
export function failureIn(run: RunSummary): Failure | undefined {
  if (run.state === 'undoing') return run.trouble?.failure
  return 'failure' in run ? run.failure : undefined
}

/** The reason and what failed, for a place that has one line for both. */
export function explanationOf(t: TFunction, run: RunSummary): string {
  const failure = failureIn(run) ?? run.trouble?.failure
  return joinSentences([reasonOf(t, run), failure && failureInBrief(t, failure)])
}

/** For an executor's failure, the provider's own message says more than ours does. */
function failureInBrief(t: TFunction, failure: Failure): string | undefined {
  const { code, detail } = failure
  if (code !== 'executor-failed') return t(`errors.${code}`, { ...failure })
  return detail && t('runs.quotedError', { detail })
}

/** When the step that failed is tried again. Once the run has given up, opening its tab retries only an undo. */
export function nextTryOf(t: TFunction, { state, trouble }: RunSummary): string | undefined {
  if (!trouble) return undefined
  if (trouble.retryAt !== null) return t('runs.retryAt', { time: new Date(trouble.retryAt) })
  return t(state === 'undoing' ? 'runs.retryWhenOpened' : 'runs.noRetry', { minutes: LIMITS.retryMinutes })
}

/** In a run that was `ended`, a phase asks nothing more of the user. */
export function wordPhase(t: TFunction, phase: Phase, ended = false): { label: string; mark: Mark } {
  const name = nameOf(phase)
  if (ended && (name === 'waiting' || name === 'needs-you')) return { label: t(`runs.dropped.${name}`), mark: 'idle' }
  const isInDoubt = name === 'undoing' || (name === 'done' && hasFailed(phase.lastCheck))
  return {
    label: phase.marked && name !== 'undoing' ? t('runs.marked') : t(`runs.state.${name}`),
    mark: isInDoubt ? 'warning' : MARKS[name],
  }
}
