/** This file says what a run does by itself. The engine asks after every event. */
import type { ModelChoice, Slot } from '../../contract.ts'
import { currentAttempts, isAtWork } from './attempts.ts'
import { checkoutOf } from './checkouts.ts'
import { finalCheckOf, isCheckDue, unjudgedOf } from './due-checks.ts'
import { type Attempt, isOver, type Presence, type Run } from './run.ts'
import { nextSlot } from './slots.ts'
import { type PlacedStatus, statusOf } from './status.ts'

/** A run takes its steps one at a time, under the plan's lock. */
export type Step =
  /** Write the files of the undo that is on record, or put them back. */
  | { kind: 'undo' }
  /** Look whether a message that may have arrived has. This sends nothing. */
  | { kind: 'inspect' }
  | { kind: 'link'; attempt: Attempt }
  | { kind: 'release'; attempt: Attempt }
  | { kind: 'close-goal'; attempt: Attempt }
  /** Look at what an attempt that is done did to the tests. */
  | { kind: 'judge'; attempt: Attempt }
  /** Check a claim of being done `after-turn`, `repeat` a pass on files that have changed, or run the `final` check. */
  | { kind: 'check'; attempt: Attempt; occasion: 'after-turn' | 'repeat' | 'final' }
  /** With a `model`, this is one more attempt at a phase whose check keeps failing. */
  | { kind: 'start'; slot: Slot; model?: ModelChoice }
  | { kind: 'redo'; slot: Slot }
  /** Read the plan's file for the last time, and finish unless it asks for more. */
  | { kind: 'finish' }
  /** Send an executor on in its own session, not before `at`, in ms. */
  | { kind: 'nudge'; attempt: Attempt; nudge: 'outage' | 'report' | 'mend'; at?: number }

/** Picks the step that the run takes next. The result is undefined if the run rests or waits. */
export function nextStep(run: Run): Step | undefined {
  // A step that has failed is tried again, so the choice goes by how the run stands without that failure.
  const status = statusOf({ ...run, trouble: undefined })
  if (status.state === 'undoing') return { kind: 'undo' }
  if (status.reason === 'inspecting') return { kind: 'inspect' }
  return tidyingStep(run) ?? advancingStep(run, status)
}

/** A tidying step completes what an earlier event began, and starts nothing. */
function tidyingStep(run: Run): Step | undefined {
  const unlinked = run.attempts.find(({ handoff }) => handoff?.state === 'delivered')
  if (unlinked) return { kind: 'link', attempt: unlinked }
  const pinned = run.attempts.find(({ owesRelease }) => owesRelease)
  if (pinned) return { kind: 'release', attempt: pinned }
  const unjudged = unjudgedOf(run)
  if (unjudged) return { kind: 'judge', attempt: unjudged }
  const spent = run.attempts.find(attempt => hasSpentGoal(run, attempt))
  return spent && { kind: 'close-goal', attempt: spent }
}

/** A paused goal is spent if resuming it would start work that is over, or that belongs to another attempt by now. */
function hasSpentGoal(run: Run, attempt: Attempt): boolean {
  const isSpent = isOver(run) || !currentAttempts(run).includes(attempt)
  return attempt.hasGoal === true && isSpent && !isAtWork(attempt) && !attempt.seen!.stale
}

function checkStep(run: Run): Step | undefined {
  const current = currentAttempts(run)
  if (run.attempts.some(isAtWork)) return undefined
  const owing = current.find(isCheckDue)
  if (owing) return { kind: 'check', attempt: owing, occasion: 'after-turn' }
  return { kind: 'check', attempt: current.at(-1)!, occasion: finalCheckOf(run) ? 'final' : 'repeat' }
}

function advancingStep(run: Run, status: PlacedStatus): Step | undefined {
  const slot = nextSlot(run, status.position)
  const attempt = currentAttempts(run)[status.position]!
  switch (status.reason) {
    case 'continuing':
      return { kind: 'start', slot }
    case 'escalating':
      return { kind: 'start', slot, model: run.setup.strongerModel }
    case 'redoing':
      return { kind: 'redo', slot }
    case 'finishing':
      return { kind: 'finish' }
    case 'checking':
      return checkStep(run)
    case 'mending':
      return { kind: 'nudge', attempt, nudge: 'mend' }
    case 'reminding':
      return { kind: 'nudge', attempt, nudge: 'report' }
    case 'outage':
      return { kind: 'nudge', attempt, nudge: 'outage', at: status.retryAt }
    default:
      return undefined
  }
}

/**
 * A checkpoint step looks at one checkout. That ends the attempt's open span, if it has one, and begins the `next`.
 * These steps are taken beside the others, one at a time for each run.
 */
export interface CheckpointStep {
  sessionId: string
  directory: string
  next?: Presence
}

/**
 * A span is open for as long as its executor is at work in its checkout, and a new one begins whenever that starts or
 * stops acting. One phase's last span ends before the next one's first begins.
 */
export function nextCheckpointStep(run: Run): CheckpointStep | undefined {
  const steps = run.attempts.flatMap(({ sessionId, checkpoints }): CheckpointStep[] => {
    if (!checkpoints || checkpoints.gap) return []
    const { open } = checkpoints
    const next = run.presence?.[sessionId]
    if (!open) return next ? [{ sessionId, directory: next.directory, next }] : []
    const directory = checkoutOf(run, open)
    if (directory !== next?.directory || open.interrupted) return [{ sessionId, directory }]
    const wasActing = open.by !== 'others'
    return wasActing === next.isActing ? [] : [{ sessionId, directory, next }]
  })
  return steps.find(({ next }) => !next) ?? steps[0]
}
