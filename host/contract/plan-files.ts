/** The plans that a workspace keeps in files. */
import type { Failure } from './errors.ts'

export interface ListedFile {
  /** From the session's directory. */
  path: string
  changedAt: number
  title?: string
  /** Of its phases, without those put off, or else of its boxes. Absent if it has neither. */
  progress?: { of: 'phases' | 'boxes'; done: number; total: number }
  /** Why it cannot be opened. It then has no title or progress. */
  failure?: Failure
}

export interface PlanFiles {
  /** Newest first. */
  files: ListedFile[]
  /** How many more were found than `LIMITS.planFiles`. */
  older: number
  /** The search ended at `LIMITS.searchedEntries`. */
  stoppedShort: boolean
}
