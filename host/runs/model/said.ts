/** This file works out what the user said to a run's executors, and which of it they have unticked since. */
import type { SaidEarlier } from '../../contract.ts'
import { digestOf } from '../../hash.ts'
import { hasArrived } from './attempts.ts'
import { type Attempt, numberingIn, type Run } from './run.ts'

/** Returns the ids of the words that the user left out of the latest attempt's message, or said after the run's end. */
export const untickedIn = (run: Run): string[] | undefined =>
  withLaterWords(run, run.attempts.findLast(hasArrived)?.unticked)

/**
 * Leaves out the words said after the run's end, but for those that are `ticked`. The user may have said them since
 * they made their choice.
 */
export function withLaterWords(run: Run, unticked: string[] | undefined, ticked: string[] = []): string[] | undefined {
  const later = saidToExecutors(run, run.attempts, []).flatMap(({ id, later: isLater }) => (isLater ? id : []))
  if (later.length === 0) return unticked
  return [...new Set([...(unticked ?? []), ...later])].filter(id => !ticked.includes(id))
}

/**
 * Lists what the user said to these attempts, oldest first. An id is made from the words and not from their place,
 * since a queued message can be taken back.
 */
export function saidToExecutors(run: Run, attempts: Attempt[], unticked = untickedIn(run)): SaidEarlier[] {
  const { numbers } = numberingIn(run)
  const leftOut = new Set(unticked)
  return attempts.flatMap(({ position, sessionId, seen }) => {
    const repeats = new Map<string, number>()
    return (seen?.told ?? []).map(told => {
      const digest = digestOf([sessionId, told.question, told.text]).slice(0, 16)
      repeats.set(digest, (repeats.get(digest) ?? 0) + 1)
      const id = `${digest}-${repeats.get(digest)}`
      // A phase of fixes may have been withdrawn since.
      return { ...told, id, phase: numbers[position] ?? `${position + 1}`, ticked: !leftOut.has(id) }
    })
  })
}
