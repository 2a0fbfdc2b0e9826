/** The stored runs as the Plans page gets them. Pure. */
import { isComplete, isPastLimit, type ListedRun, type Run as ShownRun, totalTokens } from '../../contract.ts'
import type { Dsh } from '../../dsh/port.ts'
import { isChecking } from '../model/check-record.ts'
import {
  type Attempt,
  currentAttempts,
  hasArrived,
  isBusy,
  isOver,
  isStarted,
  nextStep,
  type Run,
} from '../model/run.ts'
import { viewOf } from './view.ts'

type Glance = Dsh['glance']

const DAY_MS = 86_400_000

/** Whether the run, as it is recorded, goes no further until the user acts. */
function waitsForUser(run: Run, shown: ShownRun): boolean {
  // Once its session has turned to another plan, the user has left it behind.
  if (isOver(run) || run.attempts.at(-1)?.seen?.closed) return false
  if (run.attempts.some(({ seen }) => seen?.progress.reason === 'asking')) return true
  if (shown.retryAt !== null) return false
  if (run.trouble) return run.trouble.retryAt === null
  const step = nextStep(run)
  if (step.kind === 'wait') return step.on !== 'work'
  return step.kind === 'hold' && step.hold.reason !== 'chat' && step.hold.reason !== 'editing'
}

function whyOf({ phases, position, hold, usage, automatic, can }: ShownRun): ListedRun['why'] {
  if (phases.some(({ reason }) => reason === 'asking')) return 'asking'
  if (phases[position]!.reason === 'check-failed' || hold?.reason === 'check') return 'check-failed'
  if (hold) return hold.reason === 'pause' || hold.reason === 'file' ? hold.reason : null
  if (automatic !== 'off' && isPastLimit(usage)) return 'token-limit'
  return automatic === 'paused' && can.next ? 'restarted' : null
}

function isUsersDoing(run: Run, { state, position, hold }: ShownRun): boolean {
  if (hold?.reason === 'marked' || (state === 'waiting' && run.undos?.length)) return true
  const current = currentAttempts(run)
  const { seen, check } = current[hold?.position ?? position] ?? current.at(-1) ?? {}
  return seen?.stopped === true || (check?.last.outcome === 'stopped' && state !== 'failed')
}

function countsInPlan({ setup }: Run, { phases, skipped, doneBefore }: ShownRun): ListedRun['inPlan'] {
  const states = phases.flatMap(({ state }, position) => setup.division?.phases[position]!.map(() => state) ?? [state])
  return {
    done: doneBefore.length + states.filter(state => state === 'done').length,
    leftOut: skipped.length - doneBefore.length,
    count: skipped.length + states.length,
  }
}

function listed(run: Run, glance: Glance): ListedRun {
  const shown = viewOf(run)
  const { ref, title, state, position, count, number, total, phased, retryAt, phases, usage } = shown
  const attempts = run.attempts.filter(hasArrived)
  const wasCutOff = (attempt: Attempt): boolean =>
    isBusy(attempt) && !isChecking(attempt.check) && !attempt.handoff && !glance(attempt.sessionId).atWork
  const isCutOff = attempts.some(wasCutOff)
  const cutOff = isCutOff && !isOver(run)
  const sessionId = [ref.sessionId, attempts.at(-1)?.sessionId].find(id => id !== undefined && !glance(id).archived)
  // With both ends archived, the user has put it away.
  const needsUser = sessionId !== undefined && (cutOff || waitsForUser(run, shown))
  const why = cutOff ? 'cut-off' : whyOf(shown)
  const progress = attempts.flatMap(({ seen }) => seen?.progress ?? [])
  const times = progress.flatMap(({ startedAt, endedAt }) => [startedAt, endedAt]).filter(time => time !== null)
  const since = progress.findLast(({ worked }) => worked.since !== null)?.worked.since ?? null
  return {
    ref,
    title,
    state,
    position,
    count,
    number,
    total,
    phased,
    retryAt,
    sessionId: sessionId ?? ref.sessionId,
    project: run.setup.location.project,
    needsUser,
    why: needsUser || cutOff ? why : null,
    byUser: needsUser && !cutOff && isUsersDoing(run, shown),
    attempts: attempts.length,
    done: phases.filter(phase => phase.state === 'done').length,
    inPlan: countsInPlan(run, shown),
    activeAt: times.length > 0 ? Math.max(...times) : null,
    startedAt: times[0] ?? null,
    worked: { ms: progress.reduce((sum, { worked }) => sum + worked.ms, 0), since: isCutOff ? null : since },
    tokens: { total: totalTokens(usage.attempts), complete: !isCutOff && isComplete(usage.attempts) },
  }
}

function rankOf({ needsUser, state }: ListedRun): number {
  if (needsUser) return 0
  return state === 'done' || state === 'ended' ? 2 : 1
}

/** A plan's first attempt that has not arrived is left out: until then, the plan's standing speaks for it. */
export function listRuns(runs: Run[], glance: Glance): ListedRun[] {
  const recency = ({ activeAt }: ListedRun): number => activeAt ?? Number.MAX_SAFE_INTEGER
  return runs
    .filter(run => run.ref.number > 0 || isStarted(run))
    .map(run => listed(run, glance))
    .toSorted((a, b) => rankOf(a) - rankOf(b) || recency(b) - recency(a))
}

/** This is asked after every change, so the many runs that are long over are not looked into. */
export function notableRuns(runs: Run[], glance: Glance, now: number): ListedRun[] {
  const isRecent = ({ seen }: Attempt): boolean => (seen?.progress.endedAt ?? 0) > now - DAY_MS
  const candidates = runs.filter(run => !isOver(run) || (run.finished && run.attempts.some(isRecent)))
  return listRuns(candidates, glance).filter(({ needsUser, state }) => needsUser || state === 'done')
}
