/**
 * The words and the mark for a status, wherever it is shown. Each key is built from the status, so a new case fails
 * the type check until both languages have words for it.
 */
import type { TFunction } from 'i18next'
import {
  type Asked,
  type Failure,
  isPastLimit,
  LIMITS,
  type Phase,
  type PhaseStatus,
  type Run,
  type RunStatus,
  type RunSummary,
  totalTokens,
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
  'running.finishing',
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
  if ('isAtEnd' in run && run.isAtEnd) return 'at-end'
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
  'at-end': 'idle',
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
  if (run.verdict?.isChecking) return 'busy'
  if (run.state === 'done') return run.verdict?.isGreen ? 'done' : 'warning'
  const mark = MARKS[runNameOf(run)]
  return run.needsUser && mark !== 'error' ? 'warning' : mark
}

/** What the checks say of a finished run: that all is well, or each thing that is missing. */
export function verdictPartsOf(t: TFunction, { verdict, phased }: RunSummary): string[] {
  if (!verdict) return []
  if (verdict.isChecking) return [t('check.verdicts.running')]
  const scope = phased ? 'phased' : 'whole'
  if (verdict.isGreen) return [t(`verdict.${scope}.green`)]
  const shortfalls = (['failed', 'unchecked', 'outdated', 'noTests'] as const).filter(name => verdict[name] > 0)
  return [
    verdict.changed && t('check.changed'),
    ...shortfalls.map(name => t(`verdict.${scope}.${name}`, { count: verdict[name] })),
    verdict.testsChanged > 0 && t('verdict.testsChanged', { count: verdict.testsChanged }),
  ].filter(part => typeof part === 'string')
}

/** The verdict in one line, which is empty until the run has finished. */
export const verdictOf = (t: TFunction, run: RunSummary): string => verdictPartsOf(t, run).join(' · ')

/** What the verdict could not see. Where nothing was checked, there is no pass to doubt. */
function blindSpotOf(t: TFunction, { verdict, count }: RunSummary): string | undefined {
  if (!verdict || verdict.unchecked === count) return undefined
  const unseen = (['filesUnseen', 'testsUnseen'] as const).filter(name => verdict[name])
  return joinSentences(unseen.map(name => t(`verdict.${name}`))) || undefined
}

export const askedIn = (run: RunSummary): Asked | null => (run.reason === 'asking' ? run.asked : null)

/** These are the executor's and DSH's own words. */
function wordsOf(asked: Asked | null): (string | undefined)[] {
  if (asked?.kind === 'question') return asked.questions.map(({ question }) => question)
  return asked?.kind === 'permission' ? [`${asked.tool}: ${asked.reason ?? asked.subject ?? ''}`] : []
}

/** Why the run stands as it does, in a sentence. */
export function reasonOf(t: TFunction, run: RunSummary): string | undefined {
  if (run.state === 'undoing' && run.trouble) return t(`runs.unfinishedUndo.${run.reason}`)
  const asked = askedIn(run)
  if (asked) return t(`runs.asked.${asked.kind}`)
  const name = caseOf(run)
  if (isPlain(name)) return undefined
  if (name === 'waiting.editing' && runNameOf(run) === 'at-end') return t('edits.holdsEnd')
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
  const details = [...wordsOf(askedIn(run)), failure && failureInBrief(t, failure), blindSpotOf(t, run)]
  return joinSentences([reasonOf(t, run), ...details])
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

/** The tab says each of these reasons in other words, or by the button that it offers. */
const TOLD_OTHERWISE: RunStatus['reason'][] = ['click', 'undone', 'token-limit', 'hindered', 'file']

function troubleOf(t: TFunction, run: RunSummary): string | undefined {
  if (!run.trouble || run.state === 'undoing') return undefined
  const { code, detail } = run.trouble.failure
  const error = t(`errors.${code}`, { ...run.trouble.failure })
  return joinSentences([
    t(run.reason === 'hindered' ? 'runs.why.waiting.hindered' : 'runs.stepFailed'),
    error,
    detail && !error.includes(detail) ? t('runs.quotedError', { detail }) : undefined,
    nextTryOf(t, run),
  ])
}

/** All that the tab's one notice says below its heading. A stop has its reason as that heading. */
export function remarksOf(t: TFunction, run: Run): string[] {
  const { can, usage } = run
  return [
    troubleOf(t, run),
    run.waysOn.length === 0 && !TOLD_OTHERWISE.includes(run.reason) && reasonOf(t, run),
    blindSpotOf(t, run),
    can.end &&
      isPastLimit(usage) &&
      t('tokens.limit.passed', { used: totalTokens(usage.attempts), limit: usage.limit }),
    run.automatic === 'paused' && can.automatic && !run.canResume && run.reason !== 'file' && t('runs.paused'),
    run.forgotten && t('runs.forgotten'),
  ].filter(remark => typeof remark === 'string')
}

/** The user should read why the run waits before they start the next phase. */
const WARNINGS: RunStatus['reason'][] = [
  'token-limit',
  'cut-short',
  'check-failed',
  'changing',
  'work-split',
  'work-gone',
]

/** The mark of the notice of a run that has neither stopped nor finished. Most such notices need none. */
export const warningOf = ({ reason, trouble }: RunSummary): Mark | undefined =>
  trouble || WARNINGS.includes(reason) ? 'warning' : undefined

/** A few words on a check, with the colour that they take. */
export interface Tag {
  label: string
  tone: 'passed' | 'failed' | 'doubt' | 'plain'
}

const FINDING_TONES = { passed: 'passed', failed: 'failed', unchecked: 'doubt', outdated: 'doubt' } as const

/** What the checks say of a phase that is done. */
export function tagsOf(t: TFunction, { finding, lastCheck, changedSinceCheck, tests }: Phase): Tag[] {
  if (finding === null) return []
  const found = changedSinceCheck ? t('check.changed') : t(`verdict.whole.${finding}`)
  const doubts = [lastCheck?.noTests && t('check.noTests'), tests.length > 0 && t('check.tests.title')]
  return [
    { label: found, tone: FINDING_TONES[finding] },
    ...doubts.filter(label => typeof label === 'string').map(label => ({ label, tone: 'doubt' as const })),
  ]
}

/** What has become of a phase's own pass, if that no longer holds. */
export function lapseOf(t: TFunction, { finding, changedSinceCheck }: Phase): Tag | undefined {
  if (finding === 'failed') return { label: t('check.since.failed'), tone: 'failed' }
  if (finding !== 'outdated') return undefined
  return { label: t(changedSinceCheck ? 'check.changed' : 'verdict.whole.outdated'), tone: 'doubt' }
}

/** A phase that is done has more to show than its one line can say. */
export function needsLook({ finding, lastCheck, tests }: Phase): boolean {
  return finding === 'failed' || tests.length > 0 || lastCheck?.outcome === 'running' || lastCheck?.noTests === true
}

/** In a run that was `ended`, a phase asks nothing more of the user. */
export function wordPhase(t: TFunction, phase: Phase, ended = false): { label: string; mark: Mark } {
  const name = nameOf(phase)
  if (ended && (name === 'waiting' || name === 'needs-you')) return { label: t(`runs.dropped.${name}`), mark: 'idle' }
  const isInDoubt = name === 'undoing' || tagsOf(t, phase).some(({ tone }) => tone !== 'passed')
  return {
    label: phase.marked && name !== 'undoing' ? t('runs.marked') : t(`runs.state.${name}`),
    mark: isInDoubt ? 'warning' : MARKS[name],
  }
}
