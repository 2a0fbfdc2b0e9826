/** This file says what each event does to a run. */
import { type Failure, LIMITS } from '../../contract.ts'
import { applyCheckEvent, outdated, withChecksCutOff } from './apply-checks.ts'
import { applyCheckpointEvent, withoutCheckpoints, withPresence } from './apply-checkpoints.ts'
import { afterDamage, afterDropping } from './apply-losses.ts'
import { delegated, lost, observed, restarted, withActivity } from './apply-observations.ts'
import { applyUndoEvent, retired } from './apply-undo.ts'
import { attemptIn, currentAttempts, hasArrived, isAtWork, isBeingChecked, isDone, pendingOf } from './attempts.ts'
import { isSame, leftBehind, withAttempt } from './changing.ts'
import { settledCommits } from './commits.ts'
import { finalCheckOf, isAllDone, unjudgedOf } from './due-checks.ts'
import type { RunEvent } from './events.ts'
import { withComment, withFixes, withoutLastFixes } from './fixes.ts'
import {
  type Attempt,
  checkOf,
  fixesAt,
  type Handoff,
  isGuarded,
  phaseCount,
  plannedCount,
  type Redo,
  type Run,
  watchesFile,
} from './run.ts'
import type { Undo } from './spans.ts'
import { moveVersion, versionOf } from './versions.ts'

const RETRY_MS = { least: 1000, most: 60_000 }

/** Applies an event to a run. The result is the same object if the event tells nothing new. */
export function apply(run: Run, event: RunEvent): Run {
  const moved = move(run, event)
  return moved === run ? run : { ...moved, finished: isFinished(moved, event) }
}

function isFinished(run: Run, { type }: RunEvent): boolean {
  if (!isAllDone(run) || run.endedAt !== undefined) return false
  if (run.finished || !isGuarded(run, phaseCount(run) - 1)) return true
  if (run.editors?.length || (watchesFile(run) && type !== 'file-settled')) return false
  // An executor that is still at work may yet take its report back. Once the run has finished, talk does not reopen it.
  return !run.attempts.some(isAtWork) && !unjudgedOf(run) && !finalCheckOf(run)
}

function move(run: Run, event: RunEvent): Run {
  switch (event.type) {
    case 'adopted':
      return event.run
    case 'restarted':
      return afterRestart(run, event.atWork)
    case 'ordered': {
      const attempt = { ...event.attempt, version: versionOf(run) || undefined }
      const attempts = [...run.attempts.filter(hasArrived).map(acknowledge), attempt]
      return { ...(event.fixes ? withFixes(run, event.fixes) : run), attempts, redo: undefined }
    }
    case 'commented':
      return withComment(run, event.comment)
    case 'fixes-withdrawn':
      return withoutLastFixes(run)
    case 'retargeted':
      return withPending(run, pending => ({ ...pending, sessionId: event.sessionId }))
    case 'undelivered':
      return withHandoff(run, { state: event.state, failure: event.failure })
    case 'delivered':
      return delivered(run)
    case 'linked':
      return withAttempt(run, event.sessionId, ({ handoff: _done, ...attempt }) =>
        event.hasGoal ? { ...attempt, hasGoal: true } : attempt,
      )
    case 'released':
      return withAttempt(run, event.sessionId, ({ owesRelease: _done, ...attempt }) => attempt)
    case 'goal-closed':
      return withAttempt(run, event.sessionId, ({ hasGoal: _closed, ...attempt }) => attempt)
    case 'observed': {
      const { sessionId, seen, round, activity } = event
      const read = withAttempt(run, sessionId, attempt => observed(run, attempt, seen, round))
      const after = withActivity(read, sessionId, seen.running ? activity : undefined)
      const attempt = attemptIn(after, sessionId)
      const isAtRest = !seen.running && !(attempt && isBeingChecked(attempt))
      return isAtRest ? withPresence(after, sessionId, undefined) : after
    }
    case 'lost': {
      const after = withAttempt(run, event.sessionId, attempt => lost(attempt, event.failure))
      return withPresence(after, event.sessionId, undefined)
    }
    case 'acted':
    case 'checked':
    case 'final-checked':
    case 'compared':
    case 'not-compared':
    case 'still-passes':
    case 'sent-on':
    case 'judged':
    case 'tests-accepted':
      return applyCheckEvent(run, event)
    case 'delegated':
      return withAttempt(run, event.sessionId, attempt => delegated(run, attempt, event.usage))
    case 'marked':
      return withAttempt(withoutPending(run), event.sessionId, attempt => ({ ...leftBehind(attempt), marked: true }))
    case 'check-set': {
      const lapses = ({ position }: Attempt): boolean => position === event.position && event.command === ''
      const attempts = run.attempts.map(attempt => (lapses(attempt) ? { ...attempt, owesCheck: undefined } : attempt))
      return { ...withCheckAt(run, event.position, event.command), attempts }
    }
    case 'switched':
      return event.on ? { ...resumed(run), automatic: 'on' } : { ...run, automatic: 'off' }
    case 'resumed':
      return resumed(run)
    case 'committing':
      return { ...run, commits: [...(run.commits ?? []), ...event.commits] }
    case 'committed':
      return { ...run, commits: settledCommits(run.commits ?? [], event.held) }
    case 'assessed': {
      const { deliveryId, question } = event
      const others = run.assessments.filter(other => other.deliveryId !== deliveryId)
      return { ...run, assessments: [...others, { deliveryId, question }] }
    }
    case 'limited':
      return { ...run, setup: { ...run.setup, tokenLimit: event.tokens } }
    case 'ended':
      return ended(withoutPending(run), event.at)
    case 'hindered':
      return hindered(run, event.failure, event.at)
    case 'unhindered':
      return run.trouble ? { ...run, trouble: undefined } : run
    case 'checkouts-gone':
      return isSame(run.goneCheckouts ?? [], event.directories) ? run : { ...run, goneCheckouts: event.directories }
    case 'watched':
    case 'present':
    case 'looked':
    case 'checkpoint-failed':
      return applyCheckpointEvent(run, event)
    case 'file-settled':
      return { ...run, changedFile: undefined }
    case 'cleared':
      return withoutCheckpoints(run)
    case 'damaged':
      return afterDamage(run, event.replacements, event.at)
    case 'dropped':
      return afterDropping(run)
    case 'undo-ordered':
      return { ...run, undoing: event.undo, redo: event.redo && { ...event.redo, isDue: true }, lastUndo: undefined }
    case 'undo-written':
      return event.wasCutOff ? withChecksCutOff(applyUndoEvent(run, event), []) : applyUndoEvent(run, event)
    case 'undo-failed':
    case 'undo-reversed':
      return applyUndoEvent(run, event)
    case 'edited':
      // Undoing an undo would bring these phases' files back, but that work is not what the plan now asks for.
      return moveVersion({ ...supersededFrom(run, event.altered ?? Infinity), redo: keptThroughEdit(run.redo) }, event)
    case 'amended':
      return { ...run, plan: event.plan, title: event.title, revised: true }
    case 'file-read':
    case 'file-declined':
    case 'editing':
      return moveVersion(run, event)
  }
}

function withCheckAt(run: Run, position: number, check: string): Run {
  const own = fixesAt(run, position)
  if (own) return { ...run, fixes: run.fixes!.map(fixes => (fixes === own ? { ...fixes, check } : fixes)) }
  const before = Array.from({ length: plannedCount(run) }, (_, at) => checkOf(run, at) ?? '')
  return { ...run, setup: { ...run.setup, checks: before.with(position, check) } }
}

const withoutPending = (run: Run): Run => ({ ...run, attempts: run.attempts.filter(hasArrived) })

function withPending(run: Run, change: (pending: Attempt & { handoff: Handoff }) => Attempt): Run {
  const pending = pendingOf(run)
  return pending ? withAttempt(run, pending.sessionId, () => change(pending)) : run
}

const withHandoff = (run: Run, change: Partial<Handoff>): Run =>
  withPending(run, pending => ({ ...pending, handoff: { ...pending.handoff, ...change } }))

const acknowledge = (attempt: Attempt): Attempt =>
  isDone(attempt) && !isAtWork(attempt) ? { ...attempt, acknowledged: true } : attempt

const withCheckResumed = (attempt: Attempt): Attempt => (attempt.owesCheck ? { ...attempt, owesCheck: 'due' } : attempt)

const resumed = (run: Run): Run => ({
  ...run,
  automatic: run.automatic === 'off' ? 'off' : 'on',
  attempts: run.attempts.map(acknowledge).map(withCheckResumed),
})

function delivered(run: Run): Run {
  const pending = pendingOf(run)
  if (!pending) return run
  const replaced = currentAttempts(run)[pending.position]
  const cleared = makeWay(replaced ? withAttempt(run, replaced.sessionId, leftBehind) : run, pending.position)
  const arrived = withHandoff(withInheritedTests(cleared, pending), { state: 'delivered', failure: undefined })
  const after = retired(arrived, run.undos)
  return {
    ...after,
    attempts: after.attempts.map(withLaterWordsDecided).map(outdated),
    undos: undefined,
    lastUndo: undefined,
  }
}

/** An attempt answers for what those before it left of the tests, even if it changes nothing itself. */
function withInheritedTests(run: Run, { sessionId, position }: Attempt): Run {
  const inherits = run.attempts.some(one => one.position === position && one.tests && !one.undone)
  return inherits ? withAttempt(run, sessionId, one => ({ ...one, tests: { ...one.tests, isDue: true } })) : run
}

/** A new attempt's `unticked` holds what the user decided about the words that they said after the run's end. */
function withLaterWordsDecided(attempt: Attempt): Attempt {
  const { seen } = attempt
  if (!seen?.told.some(({ later }) => later)) return attempt
  return { ...attempt, seen: { ...seen, told: seen.told.map(told => ({ ...told, later: undefined })) } }
}

/** When a phase that is done runs again, those after it are waiting again. */
export function makeWay(run: Run, position: number): Run {
  const replaced = currentAttempts(run)[position]
  return replaced && isDone(replaced) ? supersededFrom(run, position + 1) : run
}

function supersededFrom(run: Run, position: number): Run {
  const attempts = run.attempts.map(other => (other.position >= position ? { ...other, superseded: true } : other))
  return { ...run, attempts }
}

/**
 * An edit sets the checks of all waiting phases, so it replaces a check that was chosen for a redo that never started.
 */
const keptThroughEdit = (redo: Redo | undefined): Redo | undefined => redo && { ...redo, check: undefined }

/** A click on Redo does not outlast a restart or a failure. Its choices stay for the phase's next start. */
const lapsed = (redo: Redo | undefined): Redo | undefined => redo && { ...redo, isDue: false, shown: undefined }

/** Ending a run also gives up on an undo that cannot be completed. */
function ended(run: Run, at: number): Run {
  const current = currentAttempts(run)
  const attempts = run.attempts.map(attempt => (current.includes(attempt) ? leftBehind(attempt) : attempt))
  const lastUndo: Run['lastUndo'] = run.undoing ? { failure: { code: 'undo-given-up' } } : run.lastUndo
  return {
    ...retired(run, run.undoing && [run.undoing]),
    attempts,
    automatic: 'off',
    endedAt: run.endedAt ?? at,
    lastUndo,
    undoing: undefined,
    redo: undefined,
  }
}

/** Nothing starts by itself after a restart. */
function afterRestart(run: Run, atWork: string[]): Run {
  const after = pendingOf(run)?.handoff.state === 'starting' ? withHandoff(run, { state: 'uncertain' }) : run
  const attempts = after.attempts.map(attempt => restarted(attempt, atWork.includes(attempt.sessionId)))
  return {
    ...withChecksCutOff({ ...after, attempts }, atWork),
    automatic: run.automatic === 'off' ? 'off' : 'paused',
    redo: lapsed(run.redo),
  }
}

/** The wait before the next try is as long as the trouble has lasted, within bounds. */
function hindered(run: Run, failure: Failure, at: number): Run {
  const since = run.trouble?.since ?? at
  const delay = Math.min(Math.max(at - since, RETRY_MS.least), RETRY_MS.most)
  const trouble = { failure, since, retryAt: at - since < LIMITS.retryMinutes * 60_000 ? at + delay : null }
  return isSame(trouble, run.trouble) ? run : { ...run, trouble, redo: lapsed(run.redo) }
}

/** Returns the run as an undo would leave it, for a preview. */
export function asIfWritten(run: Run, undo: Pick<Undo, 'position' | 'sessionIds' | 'reinstates'>): Run {
  const ordered = apply(run, { type: 'undo-ordered', undo: { ...undo, pairs: [], at: 0 } })
  return apply(ordered, { type: 'undo-written', outcome: { restored: 0, deleted: 0, left: [] }, isReplaced: false })
}
