/** This file describes how the user divided a plan among sessions. */
import { type CheckProposal, LIMITS, merged, type OwnPhase, type PhaseOffer } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import { headingsOf, outline, type OutlinePhase, wholeProposal } from '../markdown/outline.ts'
import { labelOf, withoutLabel } from '../markdown/labels.ts'
import { sharedOutline } from '../markdown/shared-outline.ts'

type Heading = Pick<OutlinePhase, 'title' | 'line'>

export interface Division {
  /** A phase has several headings if the user joined them. */
  phases: Heading[][]
  /** `why` is the plan's reason for leaving a phase out. Without a reason, the user dropped the phase. */
  skipped: (Heading & { why?: 'done' | 'deferred' })[]
}

const headingOf = ({ title, line }: OutlinePhase): Heading => ({ title, line })

function leftOut(phase: OutlinePhase): Division['skipped'][number] {
  if (phase.done) return { ...headingOf(phase), why: 'done' }
  return phase.deferred ? { ...headingOf(phase), why: 'deferred' } : headingOf(phase)
}

/**
 * Lists the phases that a run of the whole plan need not do. If all are done, the user wants them done again, so none
 * is listed.
 */
export function doneIn(plan: string): Division['skipped'] {
  const { phases } = sharedOutline(plan)
  return phases.every(({ done }) => done) ? [] : phases.filter(({ done }) => done).map(leftOut)
}

/** Returns the plan's phases with those that the user started by hand, and where more could start. */
export function offerOf(plan: string, starts: number[] = []): Omit<PhaseOffer, 'obstacle'> {
  const read = outline(plan, starts)
  const { phases, gaps, strayBoxes } = read
  const lines = new Set(phases.map(({ line }) => line))
  if (starts.some(line => !lines.has(line)))
    throw new Refusal('bad-request', { detail: "starts: expected lines of the plan's headings" })
  const headings = headingsOf(plan).filter(({ line }) => !lines.has(line))
  return { found: phases, starts, proposal: wholeProposal(read), headings, gaps, strayBoxes }
}

/** What the plan gives as the check of one session's part of it. Without a division, that part is the whole plan. */
export function proposalAt(plan: string, division: Division | undefined, position: number): CheckProposal {
  if (!division) return wholeProposal(sharedOutline(plan))
  const starts = [...division.phases.flat(), ...division.skipped].map(({ line }) => line)
  const own = new Set(division.phases[position]?.map(({ line }) => line))
  return merged(outline(plan, starts).phases.filter(({ line }) => own.has(line)))
}

/** Divides a plan. `chosen` holds indices into the plan's outline. Without it, each heading is a phase. */
export function divide(plan: string, chosen?: number[][], starts?: number[]): Division {
  const { found } = offerOf(plan, starts)
  const groups = chosen ?? found.map((_, index) => [index])
  const ticked = groups.flat()
  if (ticked.length === 0 || ticked.some((index, at) => index >= found.length || index <= (ticked[at - 1] ?? -1))) {
    throw new Refusal('bad-request', { detail: "phases: expected ascending indices of the plan's phases" })
  }
  const kept = new Set(ticked)
  return {
    phases: groups.map(group => group.map(index => headingOf(found[index]!))),
    skipped: found.filter((_, index) => !kept.has(index)).map(leftOut),
  }
}

export function requireDivision(division: Division | undefined): void {
  const actual = division?.phases.length ?? 0
  if (actual > LIMITS.phases) throw new Refusal('too-many-phases', { limit: LIMITS.phases, actual })
}

export function phaseTitle(headings: Heading[]): string {
  return headings.map(({ title }) => withoutLabel(title)).join(' + ')
}

/** Returns each phase's number and the last of all, as the plan has them, whatever was joined or left out. */
export function numberingOf(division: Division | undefined): { numbers: string[]; total: string } {
  if (!division) return { numbers: ['1'], total: '1' }
  const headings = [...division.phases.flat(), ...division.skipped].toSorted((a, b) => a.line - b.line)
  const written = headings.map(({ title }) => Number(labelOf(title)?.number))
  // A plan may count from 0, or be the rest of a longer one. Labels that are no rising numbers give way to a count.
  const rises = written.every((number, index) => number > (written[index - 1] ?? -1))
  const own = headings.map(({ title }, index) => (rises ? labelOf(title)!.number : `${index + 1}`))
  const indexOf = new Map(headings.map(({ line }, index) => [line, index]))
  const numbers = division.phases.map(joined => {
    const indices = joined.map(({ line }) => indexOf.get(line)!)
    const isRange = indices.length > 1 && indices.at(-1)! - indices[0]! === indices.length - 1
    return isRange ? `${own[indices[0]!]}–${own[indices.at(-1)!]}` : indices.map(index => own[index]).join('+')
  })
  // A backlog may be numbered far beyond the plan's own phases.
  const putOff = new Set(division.skipped.filter(({ why }) => why === 'deferred').map(({ line }) => line))
  return { numbers, total: own[headings.findLastIndex(({ line }) => !putOff.has(line))]! }
}

/** Gives a phase's title with its place in the plan, as in "2/5 Store". */
export function placedTitle({
  position,
  count,
  number = `${position + 1}`,
  total = `${count}`,
  title,
}: OwnPhase): string {
  return `${number}/${total} ${title}`
}
