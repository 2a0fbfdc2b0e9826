import type { TestChangeKind } from '../contract/weakening.ts'
import type { FileEdit } from './work.ts'

/** What one piece of work did to one file that the check depends on. */
export type Finding = {
  edit: FileEdit
  /** Undefined for additions, moves and reformatting. */
  kind: Exclude<TestChangeKind, 'after-failure'> | undefined
  /** What the check depends on in the file has changed in some way. */
  isTouched: boolean
  /** The tests that it concerns, as a plan might name them. */
  names: string[]
} & ({ subject: 'tests'; textBefore: string } | { subject: 'configuration'; tools: string[] })
