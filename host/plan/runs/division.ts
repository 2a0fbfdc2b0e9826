/** How the user divided a plan among sessions. */
import { LIMITS } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import { type Outline, outline } from '../markdown/outline.ts'
import { withoutLabel } from '../markdown/labels.ts'

type Heading = Outline['phases'][number]

export interface Division {
  /** A phase has several headings if the user joined them. */
  phases: Heading[][]
  skipped: Heading[]
}

/** `chosen` holds indices into the plan's outline. Without it, each heading is a phase. */
export function divide(plan: string, chosen?: number[][]): Division {
  const found = outline(plan).phases
  const groups = chosen ?? found.map((_, index) => [index])
  const ticked = groups.flat()
  if (ticked.length === 0 || ticked.some((index, at) => index >= found.length || index <= (ticked[at - 1] ?? -1))) {
    throw new Refusal('bad-request', { detail: "phases: expected ascending indices of the plan's phases" })
  }
  const kept = new Set(ticked)
  return {
    phases: groups.map(group => group.map(index => found[index]!)),
    skipped: found.filter((_, index) => !kept.has(index)),
  }
}

export function checkDivision(division: Division | undefined): void {
  const actual = division?.phases.length ?? 0
  if (actual > LIMITS.phases) throw new Refusal('too-many-phases', { limit: LIMITS.phases, actual })
}

export function phaseTitle(headings: Heading[]): string {
  return headings.map(({ title }) => withoutLabel(title)).join(' + ')
}

/** As in "2/5 Store". */
export function placedTitle({ position, count, title }: { position: number; count: number; title: string }): string {
  return `${position + 1}/${count} ${title}`
}
