/**
 * This file says what the events of an undo do to a run. Until its files are written nothing else changes, so a failure
 * costs nothing.
 */
import { withFilesWritten } from './apply-single-files.ts'
import { hasArrived } from './attempts.ts'
import { leftBehind } from './changing.ts'
import type { UndoEvent } from './events.ts'
import type { Attempt, Run } from './run.ts'
import type { Undo } from './spans.ts'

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
      return undoing.restoresTests || undoing.bringsBack || undoing.takesBack !== undefined
        ? withFilesWritten({ ...retired(run, [undoing]), undoing: undefined }, undoing, event)
        : written(run, undoing, event)
    case 'undo-failed':
      return { ...run, undoing: { ...undoing, failure: event.failure }, redo: undefined }
    case 'undo-reversed':
      return { ...run, undoing: undefined, lastUndo: { failure: undoing.failure! } }
  }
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
