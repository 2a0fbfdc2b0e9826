/** What a run changed. */
import * as v from 'valibot'
import type { BranchSwitch, Commit, Doubt } from './authors.ts'
import type { CheckpointGap } from './gaps.ts'
import { type OtherRun, runRef } from './progress.ts'
import { index } from './requests.ts'

export const changesRequests = {
  'run.files': v.object({ run: runRef }),
  'run.diff': v.object({
    run: runRef,
    /** If the position is absent, the whole run is meant. */
    position: v.optional(index),
    /** The path is that of a `ChangedFile` that has a `status`. */
    path: v.string(),
    /** The path is one of the phase's `afterFailure`, and the diff begins at the failed check. */
    afterFailure: v.optional(v.boolean()),
    /** The diff is sent even if it is `large`. */
    whole: v.optional(v.boolean(), false),
  }),
}
export type DiffRequest = v.InferOutput<(typeof changesRequests)['run.diff']>

export interface ChangesResults {
  'run.files': RunFiles
  'run.diff': FileDiff
}

export interface ChangedFile {
  /** The path is relative to the run's directory, if the file lies within that. */
  path: string
  /** These count lines. With no `status`, they are summed over the edits. */
  added: number
  deleted: number
  /** The status is present if checkpoints hold the change, so that it has a diff. */
  status?: 'added' | 'modified' | 'deleted' | 'renamed'
  /** Where a renamed file was. */
  from?: string
  /** The file is binary, or a text too large to compare. It has no line counts. */
  binary?: boolean
  /** Somebody else changed the file as well (`both`), or may be the one who changed it (`unsure`). */
  author?: 'both' | 'unsure'
}

/** What happened beside the work's own changes. Each is absent if there is none. */
export interface Asides {
  /** Only others changed these files while the work went on. They have no diff. */
  byOthers?: ChangedFile[]
  /** Turns after the end of the run changed these files. They have no diff. */
  later?: ChangedFile[]
  /** Why some files are `unsure`. */
  doubts?: Doubt[]
  /** The work removed these ignored files and folders, which no checkpoint holds. A folder ends in `/`. */
  vanished?: string[]
  /** The executors made these commits, oldest first. */
  commits?: Commit[]
  /** The executors switched branches, oldest first. */
  switches?: BranchSwitch[]
}

/** How much of some work could be seen. */
interface Sight {
  /** The gap says why some or all of the work has no checkpoints. */
  gap: CheckpointGap | null
  /** For some or all of the work only file-tool edits could be seen, so what the shell changed may be missing. */
  fileToolsOnly: boolean
  /**
   * DSH counted this many changed files and did not list them. Only a run from before there were checkpoints has any.
   */
  unlisted: number
}

export interface Changes extends Sight, Asides {
  /** A phase changed these tests after its check had failed. Their lines are counted from that failure. */
  afterFailure?: ChangedFile[]
  /** The files are sorted by path. */
  files: ChangedFile[]
}

export interface FileLists extends Sight, Asides {
  /** These files changed and are named in the plan, even if only to forbid changing them. */
  asPlanned: ChangedFile[]
  unplanned: ChangedFile[]
  /** The plan's own file, if that changed. It is in no list. */
  planFile: ChangedFile | null
  /** This list and the next two hold names as the plan writes them. */
  unchanged: string[]
  /** A change to these files would not have been seen. */
  unseen: string[]
  /** Only phases that were left out name these files. */
  leftOut: string[]
  /** The paths that an undo left alone, so that they may still hold undone work. Absent if there are none. */
  leftAlone?: string[]
}

export interface RunFiles extends FileLists {
  /** The phases are listed by position. An entry is null until its phase has started, and once that is undone. */
  phases: (Changes | null)[]
  /** These runs were at work in the directory at the same time. */
  others: OtherRun[]
  /** For as long as this stays the same, so does every file's diff. */
  stamp: string
}

/** Each of a hunk's `lines` starts with `-`, `+` or a space. */
export interface Hunk {
  /** The hunk starts at this line of the changed file, from 1. */
  line: number
  /** It starts at this line of the file as that was before. */
  oldLine: number
  lines: string[]
}

export interface FileDiff {
  file: ChangedFile
  hunks: Hunk[]
  /** Why there are no hunks. A `large` one is sent on request. */
  withheld: 'binary' | 'large' | 'too-large' | null
  /** The file's modes are given only if they differ. */
  modes: { before: number; after: number } | null
  /** What the lines do not show: they are a link's target, end in CRLF, differ only in their ends, or are garbled. */
  notes: ('link' | 'crlf' | 'line-ends' | 'not-utf8')[]
}
