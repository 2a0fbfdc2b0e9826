/** This file says how events change one attempt of a run. */
import { isDone } from './attempts.ts'
import type { Attempt, Run } from './run.ts'

/** A record that was read from disk lacks the fields that are undefined in memory, which makes no difference here. */
export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b)

/** Changes a session's latest attempt. Returns the same run if that changes nothing. */
export function withAttempt(run: Run, sessionId: string, change: (attempt: Attempt) => Attempt): Run {
  const index = run.attempts.findLastIndex(attempt => attempt.sessionId === sessionId)
  if (index < 0) return run
  const changed = change(run.attempts[index]!)
  return isSame(changed, run.attempts[index]) ? run : { ...run, attempts: run.attempts.with(index, changed) }
}

/** A report of `done` unpins the plan by itself. An attempt that is over without one needs a step for that. */
export const leftBehind = (attempt: Attempt): Attempt => (isDone(attempt) ? attempt : { ...attempt, owesRelease: true })
