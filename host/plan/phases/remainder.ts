/** This file works out what another text of a run's plan still asks for. */
import { type PlanDifference } from '../../contract.ts'
import { normalized } from '../markdown/blocks.ts'
import { boxOf } from '../markdown/status.ts'
import { gistOf } from '../markdown/unticked.ts'
import { type Edition, type Rework, rework } from './rework.ts'
import { type Successor, surroundingsIn } from './succession.ts'

const BULLET = /^\s*(?:[-*+]|\d+[.)、．）])\s*/

/** Returns the open boxes that a phase has gained since its earlier text. */
function newBoxesIn({ text, origin }: Successor): string[] {
  const known = new Set(origin!.gist.split('\n'))
  const added = text.split('\n').filter(line => boxOf(line.replace(BULLET, '')) === 'open' && !known.has(gistOf(line)))
  return added.map(line => line.replace(BULLET, '').replace(/^\[.?\]\s*/, ''))
}

/** Returns the work that the text adds to phases which have started, and which no later phase will do. */
export function reopenedIn({ rows }: Rework): PlanDifference['reopened'] {
  return rows
    .filter(({ started }) => started)
    .map(({ title, stretches }) => ({ title, boxes: stretches.flatMap(newBoxesIn) }))
    .filter(({ boxes }) => boxes.length > 0)
}

/** Returns all that the text still asks for, ticks aside. What surrounds the phases counts while any is left to run. */
export function remainderOf(reworked: Rework): unknown {
  const { text, rows } = reworked
  const phases = rows.filter(({ started, included }) => !started && included).flatMap(({ stretches }) => stretches)
  const all = rows.flatMap(({ stretches }) => stretches.filter(({ origin, outlined }) => origin ?? outlined))
  const boxes = reopenedIn(reworked).flatMap(phase => phase.boxes)
  return [phases.map(({ gist }) => gist), phases.length > 0 && surroundingsIn(text, all), boxes]
}

/** Returns the plan with one phase as another text has it. It is undefined if that is the same, or is missing there. */
export function withPhaseFrom(edition: Edition, position: number, other: string): string | undefined {
  const own = rework(edition, 0, other).rows.flatMap(row => (row.position === position ? row.stretches : []))
  const changed = own.filter(({ gist, origin }) => gist !== origin!.gist)
  const lines = normalized(edition.plan).split('\n')
  for (const { text, origin } of changed.toSorted((a, b) => b.origin!.line - a.origin!.line))
    lines.splice(origin!.line - 1, origin!.lastLine - origin!.line + 1, text)
  return changed.length > 0 ? lines.join('\n') : undefined
}
