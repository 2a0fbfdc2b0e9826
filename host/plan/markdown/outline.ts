/** A plan's phases and the files that it names. */
import { readDocument } from './blocks.ts'
import { filesOf } from './files.ts'
import { phasesOf } from './phases.ts'

export interface Outline {
  /** The top-level units of work, each with the line it starts on, from 1. Two or more, or none. */
  phases: { title: string; line: number }[]
  /** The files and folders that the plan names, once each. They may be partial paths or patterns. */
  files: string[]
}

/** Reads any Markdown plan, in time linear in its length. */
export function outline(markdown: string): Outline {
  const document = readDocument(markdown)
  return { phases: phasesOf(document), files: filesOf(document) }
}
