/**
 * This file says what the events of an undo do to a run. Until its files are written nothing else changes, so a failure
 * costs nothing.
 */
import type { UndoOutcome } from '../../contract.ts'
import { withTestsRestored } from './apply-checks.ts'
import { withFilesBroughtBack, withFilesTakenBack } from './apply-single-files.ts'
import { currentAttempts, hasArrived } from './attempts.ts'
import { leftBehind, withAttempt } from './changing.ts'
import type { UndoEvent } from './events.ts'
import type { Attempt, Run } from './run.ts'
import type { Span, Undo } from './spans.ts'

/** Keeps undos that cannot be undone, for the sake of the files that they removed. */
export function retired(run: Run, undos: Undo[] = []): Run {
  const withFiles = undos.filter(({ pairs, damaged }) => pairs.length > 0 || damaged)
  return withFiles.length > 0 ? { ...run, pastUndos: [...(run.pastUndos ?? []), ...withFiles] } : run
}

export function applyUndoEvent(run: Run, event: UndoEvent): Run {
  const { undoing } = run
  if (!undoing) return run
  switch (event.type) {
    case 'undo-written':
      if (undoing.restoresTests) {
        const after = amended(retired(run, [undoing]), undoing.position, event.amendments)
        return withTestsRestored({ ...after, undoing: undefined }, undoing.position)
      }
      return undoing.bringsBack || undoing.takesBack !== undefined
        ? writtenSingly(run, undoing, event.outcome)
        : written(run, undoing, event)
    case 'undo-failed':
      return { ...run, undoing: { ...undoing, failure: event.failure }, redo: undefined }
    case 'undo-reversed':
      return { ...run, undoing: undefined, lastUndo: { failure: undoing.failure! } }
  }
}

function amended(run: Run, position: number, amendments: Span[] = []): Run {
  return withAttempt(run, currentAttempts(run)[position]!.sessionId, ({ checkpoints, ...attempt }) => ({
    ...attempt,
    checkpoints: checkpoints && { ...checkpoints, spans: [...checkpoints.spans, ...amendments] },
  }))
}

function writtenSingly(run: Run, undo: Undo, outcome: UndoOutcome): Run {
  const after = { ...retired(run, [undo]), undoing: undefined, lastUndo: { outcome } }
  const left = new Set(outcome.left)
  const paths = (undo.paths ?? []).filter(path => !left.has(path))
  if (undo.takesBack !== undefined) return paths.length > 0 ? withFilesTakenBack(after, undo, paths) : after
  const source = run.pastUndos?.find(({ at }) => at === undo.removedAt)
  return source ? withFilesBroughtBack(after, source, paths) : after
}

function written(
  run: Run,
  { left = [], ...undo }: Undo,
  { outcome, isReplaced }: Extract<UndoEvent, { type: 'undo-written' }>,
): Run {
  const { undos = [] } = run
  const { sessionIds, reinstates } = undo
  const leftAlone = [...left, ...outcome.left].sort()
  function changed(attempt: Attempt): Attempt {
    const isFirst = attempt.sessionId === sessionIds[0]
    return {
      ...(reinstates ? attempt : leftBehind(attempt)),
      undone: !reinstates,
      leftAlone: isFirst && leftAlone.length > 0 ? leftAlone : undefined,
    }
  }
  return {
    ...retired(run, reinstates ? [...undos.slice(-1), undo] : []),
    // A hand-off that stalled was written for the files as they were.
    attempts: run.attempts.filter(hasArrived).map(one => (sessionIds.includes(one.sessionId) ? changed(one) : one)),
    // The run must not do again by itself what the user has just taken back, unless they asked for a redo.
    automatic: run.redo ? run.automatic : 'off',
    endedAt: run.endedAt ?? (isReplaced ? undo.at : undefined),
    undos: reinstates ? undos.slice(0, -1) : [...undos, undo],
    undoing: undefined,
    lastUndo: { outcome: { ...outcome, left: leftAlone, repositories: undo.repositories } },
  }
}
