/** A plan's phases and the files that it names. */
import { readDocument } from './blocks.ts'
import { filesOf } from './files.ts'
import { phasesOf } from './phases.ts'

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
  return { phases: phasesOf(document), files: filesOf(document) }
}
