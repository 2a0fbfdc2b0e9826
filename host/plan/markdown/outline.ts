/** A plan's phases and the files that it names. */
import { type CheckProposal, merged } from '../../contract/check-proposal.ts'
import type { FoundPhase } from '../../contract/found-phase.ts'
import { asksAfterEach, asksApproval } from './approvals.ts'
import { checksOfPhase, overallChecks } from './checks.ts'
import { filesOf } from './files.ts'
import { gapsIn, type StrayBoxes, strayBoxesIn } from './omissions.ts'
import { phasesOf } from './phases.ts'
import { readPlan } from './reading.ts'
import { spansAt } from './spans.ts'
import { divided, statementsOf } from './statements.ts'
import { summaryEntries } from './summaries.ts'
import { statusesOf } from './ticks.ts'
import { type Part, partsOf, todoParts, treeOf } from './tree.ts'

export type OutlinePhase = FoundPhase

/** Its own proposal is the plan's overall check. With phases, the last that is not put off includes it. */
export interface Outline extends CheckProposal {
  /** The top-level units of work. Two or more, or none, unless some were started by hand. */
  phases: OutlinePhase[]
  /** The files and folders that the plan names, once each. They may be partial paths or patterns. */
  files: string[]
  /** The numbers that the series of phases skips, as in "3" or "5–7". */
  gaps?: string[]
  /** The open boxes that lie outside every phase. */
  strayBoxes?: StrayBoxes
  /** The phases are only the two items of a list. They can run apart, but nobody would call them phases. */
  isShortList?: true
}

/** A heading, or a numbered line that stands for one. The plan's own title is none. */
const canStart = ({ form, label, parent }: Part) =>
  parent !== undefined && (form === 'heading' || form === 'task' || (form === 'lead-in' && label !== undefined))

const isPlainItem = ({ form, label }: Part) => form === 'item' && label?.kind !== 'stage'

/** The headings at which a phase may be started by hand. */
export function headingsOf(markdown: string): Pick<OutlinePhase, 'title' | 'line'>[] {
  return partsOf(treeOf(readPlan(markdown)))
    .filter(canStart)
    .map(({ title, line }) => ({ title, line }))
}

/**
 * Reads any Markdown plan, in time linear in its length. `starts` are the lines of headings that begin a phase,
 * beside those that are found.
 */
export function outline(markdown: string, starts: number[] = []): Outline {
  const reading = readPlan(markdown)
  const root = treeOf(reading)
  const todos = todoParts(reading)
  const all = [...todos, ...partsOf(root)]
  const found = new Set(phasesOf(root, todos))
  const added = new Set(starts)
  const parts = all.filter(part => found.has(part) || (added.has(part.line) && canStart(part)))

  const spans = spansAt(
    parts.map(({ line }) => line),
    all,
    reading.lines,
  )
  const { inside, outside } = divided(statementsOf(reading), spans)
  const entries = summaryEntries(outside, reading.todos, parts)
  const statuses = statusesOf(parts, inside, entries, reading.lines)
  const overall = overallChecks(outside, root.line, parts.length > 0)
  const last = statuses.findLastIndex(status => status !== 'deferred')
  const pausesAlways = asksAfterEach(outside)

  const phases = parts.map(({ title, line }, index): OutlinePhase => {
    const statements = inside[index]!
    const status = statuses[index]!
    const approval = pausesAlways || asksApproval(statements)
    return {
      title,
      line,
      ...merged([...checksOfPhase(statements), ...(index === last ? overall : [])]),
      ...(status !== 'open' && { [status]: true }),
      ...(approval && { approval }),
    }
  })
  const gaps = gapsIn(parts)
  const strayBoxes = parts.length > 0 && strayBoxesIn(outside, entries)
  return {
    phases,
    ...merged(overall),
    files: filesOf(reading),
    ...(gaps.length > 0 && { gaps }),
    ...(strayBoxes && { strayBoxes }),
    ...(parts.length === 2 && parts.every(isPlainItem) && { isShortList: true }),
  }
}

/** A run of the whole plan does the work of every phase that is not put off, so it gets all their checks. */
export const wholeProposal = (read: Outline): CheckProposal =>
  merged([...read.phases.filter(({ deferred }) => !deferred), read])
