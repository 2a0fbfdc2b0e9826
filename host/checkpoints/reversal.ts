/** What an undo is worked out from, and what it does to one file. */
import type { UndoFile } from '../contract.ts'
import type { Pair } from './compare.ts'
import type { RawPath } from './paths.ts'
import type { Version } from './trees.ts'

/** A version is absent where there is to be, or is, no file. */
export interface Reversal {
  path: RawPath
  now?: Version
  wanted?: Version
  conflict: UndoFile['conflict']
}

/** The checkpoints around some work. `from` is when it began, in ms. */
export interface Stretch extends Pair {
  from?: number
  /** The checkpoint after it failed, so `after` says nothing. */
  unclosed?: boolean
  /** If this is absent, the changes are the run's own. */
  author?: 'run' | 'unsure' | 'later' | 'others'
}
