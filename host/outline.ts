/** The package's `dsh-great-plan/outline` export. It needs no model and no DSH. */
import { readDocument } from './plan/markdown/blocks.ts'
import { filesOf } from './plan/markdown/files.ts'
import { phasesOf } from './plan/markdown/phases.ts'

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
