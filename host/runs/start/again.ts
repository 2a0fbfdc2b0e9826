/** This file works out the phases of a plan that is run again. */
import type { AgainOffer } from '../../contract.ts'
import { digestOf } from '../../hash.ts'
import { divide, type Division, offerOf } from '../../plan/phases/division.ts'
import type { RunServices } from '../engine/services.ts'
import { currentAttempts, isDone } from '../model/attempts.ts'
import type { Run } from '../model/run.ts'
import { obstacleToPhases } from './obstacles.ts'

const linesOf = (headings: { line: number }[]): number[] => headings.map(({ line }) => line)

/** Returns the lines of the phases that this run has done, or that were done before it. */
function doneIn(run: Run): Set<number> {
  const { phases = [], skipped = [] } = run.setup.division ?? {}
  const done = currentAttempts(run).flatMap(attempt => (isDone(attempt) ? (phases[attempt.position] ?? []) : []))
  return new Set(linesOf([...done, ...skipped.filter(({ why }) => why === 'done')]))
}

/** A phase that is left out after an earlier run did it is done, and not dropped. */
export function divideAgain(earlier: Run, chosen: number[][], starts: number[] | undefined): Division {
  const { phases, skipped } = divide(earlier.plan, chosen, starts)
  const done = doneIn(earlier)
  return { phases, skipped: skipped.map(heading => (done.has(heading.line) ? { ...heading, why: 'done' } : heading)) }
}

export function offerAgain(
  services: Pick<RunServices, 'dsh' | 'runs'>,
  earlier: Run,
  starts: number[] | undefined,
): AgainOffer {
  const { division, checks, pauseAfter, strongerModel, tokenLimit } = earlier.setup
  const offer = offerOf(earlier.plan, starts)
  const done = doneIn(earlier)
  const sessions = division?.phases.map(linesOf) ?? []
  const skipped = linesOf(division?.skipped ?? [])
  const used = new Set([...sessions.flat(), ...skipped])
  const byHand = [...linesOf(offer.headings ?? []), ...(starts ?? [])]
    .filter(line => used.has(line))
    .sort((a, b) => a - b)
  return {
    ...offer,
    found: offer.found.map(phase => (done.has(phase.line) ? { ...phase, done: true } : phase)),
    obstacle: obstacleToPhases(services),
    planDigest: digestOf([earlier.plan]),
    before: { sessions, skipped, starts: byHand, checks, pauseAfter, strongerModel, tokenLimit },
  }
}
