/** This file says what the events about checkpoints do to a run. */
import { isSame, withAttempt } from './changing.ts'
import type { CheckpointEvent } from './events.ts'
import type { Attempt, Presence, Run } from './run.ts'
import { type AttemptCheckpoints, authorOf, doubtIn, type OpenSpan, type Span } from './spans.ts'

export function withPresence(run: Run, sessionId: string, presence: Presence | undefined): Run {
  if (isSame(run.presence?.[sessionId], presence)) return run
  return { ...run, presence: { ...run.presence, [sessionId]: presence } }
}

export function applyCheckpointEvent(run: Run, event: CheckpointEvent): Run {
  if (event.type === 'present') return withPresence(run, event.sessionId, event.presence)
  return withAttempt(run, event.sessionId, attempt => {
    const { checkpoints = { spans: [] } } = attempt
    // A gap is final: a checkpoint that arrives after it would miss the work in between.
    return checkpoints.gap ? attempt : { ...attempt, checkpoints: moved(checkpoints, event) }
  })
}

function moved(kept: AttemptCheckpoints, event: Exclude<CheckpointEvent, { type: 'present' }>): AttemptCheckpoints {
  const { spans, open } = kept
  switch (event.type) {
    case 'watched':
      return kept
    case 'looked':
      return {
        spans: event.ended.reduce(appended, spans),
        open: event.open,
        until: open ? event.at : kept.until,
        leftJobs: (!event.open && open?.doubt === 'background') || undefined,
      }
    case 'checkpoint-failed':
      // The checkpoints that were taken stay, since they may hold the only copy of a file.
      return { spans: open ? [...spans, leftUnclosed(open, event.at)] : spans, gap: event.gap }
  }
}

/** The executor works on unseen, so what has changed since the last checkpoint is no longer known to be others'. */
export function leftUnclosed(open: OpenSpan, to: number): Span {
  return { ...open, by: undefined, after: open.before, to, unclosed: true }
}

const changesNothing = ({ before, after, headBefore, headAfter, unclosed }: Span): boolean =>
  before === after && isSame(headBefore, headAfter) && !unclosed

function follows(last: Span, next: Span): boolean {
  // Work that was joined to an amendment would count as an undo.
  if (last.amends !== undefined) return false
  const [author, doubt] = [authorOf(next), doubtIn(next)]
  const isAlike = authorOf(last) === author && doubtIn(last) === doubt && last.later === next.later
  return isAlike && last.after === next.before && last.directory === next.directory && !last.unclosed && !next.unclosed
}

/** Neighbours of one author are joined, so that the record grows only where somebody else came in between. */
function appended(spans: Span[], next: Span): Span[] {
  const last = spans.at(-1)
  if (!last) return [next]
  if (changesNothing(next)) return spans
  if (!follows(last, next)) return [...spans, next]
  const commits = [...(last.commits ?? []), ...(next.commits ?? [])]
  return spans.with(-1, {
    ...last,
    after: next.after,
    to: next.to,
    headAfter: next.headAfter,
    hasEdits: last.hasEdits || next.hasEdits,
    commits: commits.length > 0 ? commits : undefined,
  })
}

/** Drops a run's checkpoints and its undos, since an undo cannot be undone without them. */
export function withoutCheckpoints(run: Run): Run {
  function cleared(attempt: Attempt): Attempt {
    const hasAny = attempt.checkpoints?.open || attempt.checkpoints?.spans.length
    return hasAny ? { ...attempt, checkpoints: { spans: [], gap: { reason: 'cleared' } } } : attempt
  }
  return { ...run, attempts: run.attempts.map(cleared), undos: undefined, pastUndos: undefined }
}
