/** What a run changed. */
import * as v from 'valibot'
import type { CheckpointGap } from './gaps.ts'
import { type OtherRun, runRef } from './progress.ts'
import { index } from './requests.ts'

export const changesRequests = {
  'run.files': v.object({ run: runRef }),
  'run.diff': v.object({
    run: runRef,
    /** Absent: the whole run. */
    position: v.optional(index),
    /** Of a `ChangedFile` that has a `status`. */
    path: v.string(),
    /** Even if it is `large`. */
    whole: v.optional(v.boolean(), false),
  }),
}
export type DiffRequest = v.InferOutput<(typeof changesRequests)['run.diff']>

export interface ChangesResults {
  'run.files': RunFiles
  'run.diff': FileDiff
}

export interface ChangedFile {
  /** Relative to the run's directory, if it lies within. */
  path: string
  /** Lines. With no `status`, they are summed over the edits. */
  added: number
  deleted: number
  /** Present if checkpoints hold the change, so that it has a diff. */
  status?: 'added' | 'modified' | 'deleted' | 'renamed'
  /** Where a renamed file was. */
  from?: string
  /** Or a text too large to compare. It has no line counts. */
  binary?: boolean
}

/** How much of some work could be seen. */
interface Sight {
  /** Why some or all of it has no checkpoints. */
  gap: CheckpointGap | null
  /** For some or all of it only file-tool edits could be seen, so what the shell changed may be missing. */
  fileToolsOnly: boolean
  /** In a run from before there were checkpoints: the changed files that DSH counted but did not list. */
  unlisted: number
}

export interface Changes extends Sight {
  /** Sorted by path. */
  files: ChangedFile[]
}

export interface FileLists extends Sight {
  /** Changed, and named in the plan, be it only to forbid that. */
  asPlanned: ChangedFile[]
  unplanned: ChangedFile[]
  /** The plan's own file, if that changed. It is in no list. */
  planFile: ChangedFile | null
  /** These three are as the plan names them. */
  unchanged: string[]
  /** A change there would not have been seen. */
  unseen: string[]
  /** Only phases that were left out name them. */
  leftOut: string[]
  /** The paths that an undo left alone, so that they may still hold undone work. Absent if there are none. */
  leftAlone?: string[]
}

export interface RunFiles extends FileLists {
  /** By position. Null until a phase has started, and once it is undone. */
  phases: (Changes | null)[]
  /** Those that were at work in the directory at the same time. */
  others: OtherRun[]
}

/** Each of its `lines` starts with `-`, `+` or a space. */
export interface Hunk {
  /** Where it starts in the file afterwards, from 1. */
  line: number
  lines: string[]
}

export interface FileDiff {
  file: ChangedFile
  hunks: Hunk[]
  /** Why there are no hunks. A `large` one is sent on request. */
  withheld: 'binary' | 'large' | 'too-large' | null
  /** If they differ. */
  modes: { before: number; after: number } | null
  /** What the lines do not show: they are a link's target, some differ only in their ends, or they are garbled. */
  notes: ('link' | 'line-ends' | 'not-utf8')[]
}
