/**
 * This file is the one place that turns a run's record into states. The screens, the offers and the next step all read
 * these.
 */
import {
  type Failure,
  type PhaseStatus,
  type Progress,
  type Running,
  type RunStatus,
  type Stop,
  type Undoing,
} from '../../contract.ts'
import {
  canBeSentOn,
  claimsDone,
  currentAttempts,
  isAtWork,
  isBeingChecked,
  isDone,
  isSetAside,
  isStronger,
  pendingOf,
} from './attempts.ts'
import { hasGivenUp, isOverLimit } from './bounds.ts'
import { hasNotPassed, hasTriesLeft, holdsReport, isExhausted } from './check-record.ts'
import { awaitsCheck, finalCheckOf, isCheckDue, isOutdated, mayRepeat, unjudgedOf } from './due-checks.ts'
import { type Attempt, type Handoff, isFinishedFor, isOver, phaseCount, type Run, takesReports } from './run.ts'
import { holdingTests } from './tests-record.ts'
import { findingsOf } from './verdict.ts'
import { workplaceOf } from './workplace.ts'

/** A placed status is a run's status, and the position of the phase that it is about. */
export type PlacedStatus = RunStatus & { position: number }

const DONE = { state: 'done', reason: null } as const
const INTERRUPTED: Failure = { code: 'interrupted' }

const running = (reason: Running['reason']): Running => ({ state: 'running', reason })

export function isStop(status: RunStatus | PhaseStatus): status is Stop {
  return ['retrying', 'needs-you', 'blocked', 'failed'].includes(status.state)
}

/** Gives the status of an attempt that has arrived, leaving aside any retry or reminder that the run may make. */
export function attemptStatus(run: Run, attempt: Attempt): PhaseStatus {
  const { seen, tests } = attempt
  if (isDone(attempt) && (isFinishedFor(run, attempt) || !isAtWork(attempt))) return DONE
  if (isBeingChecked(attempt)) return running('checking')
  if (!seen) return running('working')
  if (awaitsCheck(attempt))
    return isCheckDue(attempt) && !isOver(run) ? running('checking') : { state: 'needs-you', reason: 'unchecked' }
  const isHeld = seen.halt === 'token-limit' && seen.progress.reason !== 'asking' && !isExhausted(attempt.check)
  if (isHeld && isOverLimit(run)) return { state: 'needs-you', reason: 'token-limit' }
  if (seen.halt === 'repeating' && !seen.running && !claimsDone(attempt))
    return { state: 'needs-you', reason: 'repeating' }
  if (waitsOnCheck(attempt, seen.progress)) return { state: 'needs-you', reason: 'check-failed' }
  if (!seen.running && claimsDone(attempt) && holdingTests(tests).length > 0)
    return { state: 'needs-you', reason: 'tests-changed' }
  return statusInLog(run, attempt)
}

/** A report that its check held back is in no log, so the log alone would tell of no report, or of an earlier one. */
function waitsOnCheck(attempt: Attempt, { state, reason, failure }: Progress): boolean {
  if (!holdsReport(attempt.check) || isDone(attempt)) return false
  if (state === 'done' && attempt.seen!.running) return false
  // After the last try, only the executor's closing message was left to fail.
  const failedAfterLastTry = isExhausted(attempt.check) && failure?.code === 'executor-failed'
  const wasHalted = attempt.seen!.halt !== undefined && !attempt.seen!.running
  return reason === 'no-report' || state === 'done' || failedAfterLastTry || wasHalted
}

function statusInLog(run: Run, { position, sessionId, seen }: Attempt): PhaseStatus {
  const { state, reason, failure } = seen!.progress
  switch (reason) {
    case null:
      if (state === 'blocked') return { state, reason: 'reported' }
      // Work that is done has been dealt with before, so here its session has gone on.
      return running('working')
    case 'interrupted':
      return { state: 'failed', reason }
    case 'error':
      return { state: 'failed', reason, failure: failure ?? { code: 'executor-failed' } }
    case 'asking':
      return { state: 'needs-you', reason, asked: run.activity?.[sessionId]?.asked ?? null }
    case 'no-report':
      return { state: 'needs-you', reason: takesReports(run, position) ? reason : 'todos-left' }
    default:
      return { state: 'needs-you', reason }
  }
}

function undoStatus({ failure }: NonNullable<Run['undoing']>): Undoing {
  return { state: 'undoing', reason: failure ? 'reversing' : 'writing' }
}

function handoffStatus(run: Run, { state, failure = INTERRUPTED }: Handoff): PhaseStatus {
  if (state === 'starting') return running('starting')
  if (state === 'uncertain' && !run.trouble) return running('inspecting')
  const reason = state === 'uncertain' ? state : 'stalled'
  return { state: 'failed', reason, failure: { ...failure, retryable: true } }
}

/** Says how the run would get an unfinished attempt going without the user, if nothing held it back. */
function rescueOf(run: Run, attempt: Attempt): PhaseStatus | undefined {
  const { position, check } = attempt
  const { stall, progress } = attempt.seen!
  if (check?.untold && hasTriesLeft(check) && !attempt.owesCheck && !attempt.seen!.stopped) return running('mending')
  // Naming the model was the user's consent, so this does not need an automatic run.
  const wasTried = run.attempts.some(one => one.position === position && !isSetAside(one) && isStronger(run, one))
  if (run.setup.strongerModel && !wasTried && hasGivenUp(run, attempt)) return running('escalating')
  if (isExhausted(check)) return undefined
  if (!stall || run.automatic !== 'on') return undefined
  if (stall.nudge === 'outage') {
    const failure = progress.failure ?? { code: 'executor-failed' }
    return { state: 'retrying', reason: 'outage', failure, retryAt: stall.at }
  }
  return holdsReport(check) && !hasTriesLeft(check) ? undefined : running('reminding')
}

/** Returns the status of the first phase that is not done, which is the only one that the run acts on by itself. */
function unfinishedStatus(run: Run, attempt: Attempt): PhaseStatus {
  const isIdle = !isOver(run) && !run.undoing && !run.trouble && !pendingOf(run) && !run.attempts.some(isAtWork)
  const rescue = isIdle && canBeSentOn(attempt) ? rescueOf(run, attempt) : undefined
  if (!rescue) return attemptStatus(run, attempt)
  return isOverLimit(run) ? { state: 'needs-you', reason: 'token-limit' } : rescue
}

/** Returns the status of each phase, by position. */
export function phaseStatuses(run: Run): PhaseStatus[] {
  const pending = pendingOf(run)
  const current = currentAttempts(run)
  const unfinished = current.find(attempt => !isDone(attempt))
  const { undoing } = run
  const undone = run.attempts.filter(({ sessionId }) => undoing?.sessionIds.includes(sessionId))
  return Array.from({ length: phaseCount(run) }, (_, position) => {
    const attempt = current[position]
    if (undoing && undone.some(other => other.position === position)) return undoStatus(undoing)
    if (pending?.position === position) return handoffStatus(run, pending.handoff)
    if (!attempt) return { state: 'waiting', reason: null }
    return attempt === unfinished ? unfinishedStatus(run, attempt) : attemptStatus(run, attempt)
  })
}

export function statusOf(run: Run): PlacedStatus {
  const { undoing, redo } = run
  const current = currentAttempts(run)
  const unfinished = current.find(attempt => !isDone(attempt))
  const last = Math.max(0, current.length - 1)
  if (undoing) return { ...undoStatus(undoing), position: undoing.position }
  if (run.endedAt !== undefined) return { state: 'ended', reason: null, position: unfinished?.position ?? last }
  if (run.finished) return { ...finishedStatus(run), position: last }
  if (redo?.isDue) return { state: 'running', reason: 'redoing', position: redo.position }

  const phases = phaseStatuses(run)
  const withReason = (wanted: PhaseStatus['reason']): Attempt | undefined =>
    current.find(({ position }) => phases[position]!.reason === wanted)
  const { position } = pendingOf(run) ??
    withReason('asking') ??
    unfinished ??
    withReason('checking') ?? { position: last }
  const phase = phases[position]!
  if (phase.state !== 'done' && phase.state !== 'waiting') return { ...phase, position }

  const chatting = run.attempts.find(isAtWork)
  if (!chatting && (unjudgedOf(run) || finalCheckOf(run))) return { ...running('checking'), position: last }
  if (current.length < phases.length) return { ...statusBetweenPhases(run, chatting), position: current.length }
  return { ...statusAtEnd(run, chatting), position: last }
}

/** Every phase is done, and the run has yet to finish. */
function statusAtEnd(run: Run, chatting: Attempt | undefined): RunStatus {
  if (chatting) return { state: 'running', reason: 'chat', cause: chatting.position }
  if (run.changedFile) return { state: 'waiting', reason: 'file', isAtEnd: true }
  if (run.editors?.length) return { state: 'waiting', reason: 'editing', isAtEnd: true }
  return { state: 'running', reason: 'finishing' }
}

function finishedStatus(run: Run): RunStatus {
  const cause = findingsOf(run).lastIndexOf('failed')
  return cause < 0 ? DONE : { state: 'done', reason: 'check-failed', cause }
}

/** Every phase that has started is done. The first reason that applies keeps the next one waiting. */
function statusBetweenPhases(run: Run, chatting: Attempt | undefined): RunStatus {
  const state = 'waiting'
  const current = currentAttempts(run)
  if (chatting) return { state, reason: 'chat', cause: chatting.position }
  if (run.changedFile) return { state, reason: 'file' }
  const { directory, doubt } = workplaceOf(run)
  if (doubt) return { state, ...doubt, directory }
  if (isOverLimit(run)) return { state, reason: 'token-limit' }
  if (run.automatic === 'off') return { state, reason: run.undos?.length ? 'undone' : 'click' }
  const doubtful = current.find(isInDoubt)
  // Resuming the run takes it past a turn that the restart cut short, but past no other doubt.
  const isResumable = current.filter(isInDoubt).every(attempt => doubtOf(attempt) === 'cut-short')
  const before = current.length - 1
  const pausesHere = run.setup.pauseAfter?.includes(before) === true
  // At a pause there is nothing to resume, since the run would go on waiting.
  if (run.automatic === 'paused' && isResumable && (doubtful || !pausesHere)) return { state, reason: 'restarted' }
  if (doubtful) return { state, reason: doubtOf(doubtful), cause: doubtful.position }
  if (pausesHere) return { state, reason: 'pause', cause: before }
  if (run.editors?.length) return { state, reason: 'editing' }
  if (run.trouble) return { state, reason: 'hindered' }
  if (!isOutdated(current[before])) return { state: 'running', reason: 'continuing' }
  return mayRepeat(current[before]!) ? running('checking') : { state, reason: 'changing', cause: before }
}

/** Tells whether a done attempt needs the user's word before an automatic run goes past it. */
const isInDoubt = ({ acknowledged, seen, check }: Attempt): boolean =>
  !acknowledged && (!seen?.endedWell || hasNotPassed(check))

function doubtOf({ marked, check }: Attempt): 'marked' | 'check-failed' | 'cut-short' {
  if (marked) return 'marked'
  return hasNotPassed(check) ? 'check-failed' : 'cut-short'
}

/** Tells whether nothing more will happen until the user acts. */
export function needsUser(run: Run, status: PlacedStatus): boolean {
  // An undo is tried again by itself, but it is the user who must bring its folder back or free its files.
  if (status.state === 'undoing') return run.trouble !== undefined
  // Once its session has turned to another plan, the user has left the run behind.
  if (isOver(run) || run.attempts.at(-1)?.seen?.closed) return false
  if (status.reason === 'asking' || status.reason === 'token-limit') return true
  if (run.trouble) return run.trouble.retryAt === null
  // A run without reports has nothing to go on with once it is undone.
  if (status.reason === 'undone' && !takesReports(run, status.position)) return false
  if (status.state === 'waiting') return status.reason !== 'chat' && status.reason !== 'editing'
  return isStop(status) && status.state !== 'retrying'
}
