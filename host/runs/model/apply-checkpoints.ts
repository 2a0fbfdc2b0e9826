/** This file says what the events about checkpoints do to a run. */
import { withAttempt } from './changing.ts'
import type { CheckpointEvent } from './events.ts'
import type { Attempt, Run } from './run.ts'
import type { AttemptCheckpoints, Span } from './spans.ts'

export function withActing(run: Run, sessionId: string, directory: string | undefined): Run {
  return run.acting?.[sessionId] === directory ? run : { ...run, acting: { ...run.acting, [sessionId]: directory } }
}

export function applyCheckpointEvent(run: Run, event: CheckpointEvent): Run {
  if (event.type === 'acting') return withActing(run, event.sessionId, event.directory)
  return withAttempt(run, event.sessionId, attempt => {
    const { checkpoints = { spans: [] } } = attempt
    // A gap is final: a checkpoint that arrives after it would miss the work in between.
    return checkpoints.gap ? attempt : { ...attempt, checkpoints: moved(checkpoints, event) }
  })
}

function moved(kept: AttemptCheckpoints, event: Exclude<CheckpointEvent, { type: 'acting' }>): AttemptCheckpoints {
  switch (event.type) {
    case 'watched':
      return kept
    case 'checkpoint-opened':
      return { ...kept, open: { before: event.before, from: event.at, directory: event.directory } }
    case 'checkpoint-closed':
      return { spans: closed(kept, event.after, event.at), until: event.at }
    case 'checkpoint-failed':
      // The checkpoints that were taken stay, since they may hold the only copy of a file.
      return { spans: closed(kept, undefined, event.at), gap: event.gap }
  }
}

function closed({ spans, open }: AttemptCheckpoints, after: string | undefined, to: number): Span[] {
  if (!open) return spans
  if (after === undefined) return [...spans, { ...open, after: open.before, to, unclosed: true }]
  const isWorthKeeping = after !== open.before || spans.length === 0
  return isWorthKeeping ? [...spans, { ...open, after, to }] : spans
}

/** Drops a run's checkpoints and its undos, since an undo cannot be undone without them. */
export function withoutCheckpoints(run: Run): Run {
  function cleared(attempt: Attempt): Attempt {
    const hasAny = attempt.checkpoints?.open || attempt.checkpoints?.spans.length
    return hasAny ? { ...attempt, checkpoints: { spans: [], gap: { reason: 'cleared' } } } : attempt
  }
  return { ...run, attempts: run.attempts.map(cleared), undos: undefined }
}
