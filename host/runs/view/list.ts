/** This file shows the stored runs as the Plans page gets them. */
import { isComplete, type ListedRun, type PhaseStatus, type RunSummary, totalTokens } from '../../contract.ts'
import type { Dsh } from '../../dsh/port.ts'
import { currentAttempts, hasArrived, isStarted, usageOfRun } from '../model/attempts.ts'
import { type Attempt, isOver, type Run } from '../model/run.ts'
import { phaseStatuses } from '../model/status.ts'
import { summaryOf } from './view.ts'

type Glance = Dsh['glance']

const DAY_MS = 86_400_000

/** Tells whether the run waits because of what the user did, which is no news to them. */
function isUsersDoing(run: Run, status: RunSummary): boolean {
  if (status.reason === 'marked' || status.reason === 'undone') return true
  const current = currentAttempts(run)
  const { seen, check } = current['cause' in status ? status.cause : status.position] ?? current.at(-1) ?? {}
  return seen?.stopped === true || (check?.last.outcome === 'stopped' && status.state !== 'failed')
}

function countsInPlan({ setup: { division } }: Run, phases: PhaseStatus[]): ListedRun['inPlan'] {
  const states = phases.flatMap(({ state }, position) => division?.phases[position]?.map(() => state) ?? [state])
  const skipped = division?.skipped.filter(({ why }) => why !== 'deferred') ?? []
  const doneBefore = skipped.filter(({ why }) => why === 'done').length
  return {
    done: doneBefore + states.filter(state => state === 'done').length,
    leftOut: skipped.length - doneBefore,
    count: skipped.length + states.length,
  }
}

function listed(run: Run, glance: Glance): ListedRun {
  const { ref, title } = run
  const summary = summaryOf(run)
  const phases = phaseStatuses(run)
  const attempts = run.attempts.filter(hasArrived)
  const sessionId = [ref.sessionId, attempts.at(-1)?.sessionId].find(id => id !== undefined && !glance(id).archived)
  // With both ends archived, the user has put the run away.
  const isWaitedFor = summary.needsUser && sessionId !== undefined
  const progress = attempts.flatMap(({ seen }) => seen?.progress ?? [])
  const times = progress.flatMap(({ startedAt, endedAt }) => [startedAt, endedAt]).filter(time => time !== null)
  const usage = usageOfRun(run).attempts
  return {
    ...summary,
    ref,
    title,
    sessionId: sessionId ?? ref.sessionId,
    project: run.setup.location.project,
    needsUser: isWaitedFor,
    byUser: isWaitedFor && isUsersDoing(run, summary),
    attempts: attempts.length,
    done: phases.filter(({ state }) => state === 'done').length,
    inPlan: countsInPlan(run, phases),
    activeAt: times.length > 0 ? Math.max(...times) : null,
    startedAt: times[0] ?? null,
    worked: {
      ms: progress.reduce((sum, { worked }) => sum + worked.ms, 0),
      since: progress.findLast(({ worked }) => worked.since !== null)?.worked.since ?? null,
    },
    tokens: { total: totalTokens(usage), complete: isComplete(usage) && !attempts.some(({ seen }) => seen?.stale) },
  }
}

function rankOf({ needsUser, state }: ListedRun): number {
  if (needsUser) return 0
  return state === 'done' || state === 'ended' ? 2 : 1
}

/**
 * Lists the runs for the Plans page. A plan whose very first attempt has not arrived is left out, since its standing
 * tells of that.
 */
export function listRuns(runs: Run[], glance: Glance): ListedRun[] {
  const recency = ({ activeAt }: ListedRun): number => activeAt ?? Number.MAX_SAFE_INTEGER
  return runs
    .filter(run => run.ref.number > 0 || isStarted(run))
    .map(run => listed(run, glance))
    .toSorted((a, b) => rankOf(a) - rankOf(b) || recency(b) - recency(a))
}

/**
 * Lists the runs that need the user or have just finished. Pages ask after every change, so the many runs that are long
 * over are skipped unread.
 */
export function notableRuns(runs: Run[], glance: Glance, now: number): ListedRun[] {
  const isRecent = ({ seen }: Attempt): boolean => (seen?.progress.endedAt ?? 0) > now - DAY_MS
  const candidates = runs.filter(run => !isOver(run) || run.undoing || (run.finished && run.attempts.some(isRecent)))
  return listRuns(candidates, glance).filter(({ needsUser, state }) => needsUser || state === 'done')
}
