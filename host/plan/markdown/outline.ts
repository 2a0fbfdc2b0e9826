/** A plan's phases and the files that it names. */
import { asksAfterEach, asksApproval } from './approvals.ts'
import { readDocument } from './blocks.ts'
import { checksOfPhase, overallChecks } from './checks.ts'
import { joined } from './commands.ts'
import { filesOf } from './files.ts'
import { phasesOf } from './phases.ts'
import { spansAt } from './spans.ts'
import { divided, statementsOf } from './statements.ts'
import { partsOf, treeOf } from './tree.ts'

export interface OutlinePhase {
  title: string
  /** Where it starts, from 1. */
  line: number
  /** The shell command that the plan gives as this phase's check. */
  check?: string
  /** The plan marks it as finished. */
  done?: boolean
  /** The plan puts it off, as backlog or future work. */
  deferred?: boolean
  /** The plan asks for a person's approval after it. */
  approval?: boolean
}

export interface Outline {
  /** The top-level units of work. Two or more, or none. */
  phases: OutlinePhase[]
  /** The plan's overall check. With phases, the last one's includes it. */
  check?: string
  /** The files and folders that the plan names, once each. They may be partial paths or patterns. */
  files: string[]
}

/** Reads any Markdown plan, in time linear in its length. */
export function outline(markdown: string): Outline {
  const document = readDocument(markdown)
  const root = treeOf(document)
  const parts = phasesOf(root)
  const spans = spansAt(
    parts.map(({ line }) => line),
    partsOf(root),
    document.lines,
  )
  const { inside, outside } = divided(statementsOf(document), spans)
  const overall = overallChecks(outside, root.line, parts.length > 0)
  const pausesAlways = asksAfterEach(outside)
  const phases = parts.map(({ title, line }, index): OutlinePhase => {
    const statements = inside[index]!
    const check = joined([...checksOfPhase(statements), ...(index === parts.length - 1 ? overall : [])])
    const approval = pausesAlways || asksApproval(statements)
    return { title, line, ...(check && { check }), ...(approval && { approval }) }
  })
  const check = joined(overall)
  return { phases, ...(check && { check }), files: filesOf(document) }
}
