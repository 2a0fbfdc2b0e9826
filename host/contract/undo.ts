/** Checkpoints, and taking back what a run changed. */
import * as v from 'valibot'
import type { Commit, Doubt } from './authors.ts'
import type { Failure } from './errors.ts'
import type { CheckpointGap } from './gaps.ts'
import { index, name } from './requests.ts'
import type { UnrestoredRepositories } from './run-view.ts'
import { runRef } from './progress.ts'
import { undoConsent } from './runs.ts'

/** `path` is that of a `ChangedFile` of the phase at `position`, or of the whole run if that is absent. */
const changedFile = { run: runRef, position: v.optional(index), path: v.string() }

export const undoRequests = {
  'run.undoPreview': v.object({ run: runRef, position: index }),
  'run.undo': v.object({ run: runRef, position: index, ...undoConsent.entries }),
  'run.undoFilePreview': v.object(changedFile),
  'run.undoFile': v.object({ ...changedFile, ...undoConsent.entries }),
  'run.reinstatePreview': v.object({ run: runRef }),
  'run.reinstate': v.object({ run: runRef, ...undoConsent.entries }),
  /** `at` is that of one of `UndoOffers.kept`. */
  'run.bringBackPreview': v.object({ run: runRef, at: index }),
  'run.bringBack': v.object({ run: runRef, at: index, digest: name, paths: v.array(v.string()) }),
  'checkpoints': v.object({}),
  'checkpoints.clear': v.object({}),
}
export type UndoConsent = v.InferOutput<typeof undoConsent>

export interface UndoResults {
  /** What `run.undo` would do. It is refused with `run-changed` where `Run.undo` does not offer it. */
  'run.undoPreview': UndoPreview
  /** Takes back the phase at `position` and those after it. `files-changed` means: fetch the preview again. */
  'run.undo': UndoOutcome
  'run.undoFilePreview': UndoPreview
  /** Takes back what the phase and those after it did to one file. No phase changes its state. */
  'run.undoFile': UndoOutcome
  'run.reinstatePreview': UndoPreview
  /** Undoes the last undo: its files come back, and its phases count again. */
  'run.reinstate': UndoOutcome
  /** The files that an undo deleted or overwrote, and that are not as they were before it. */
  'run.bringBackPreview': UndoPreview
  /** Writes those of them that `paths` names. What that overwrites is kept in turn, and no phase changes its state. */
  'run.bringBack': UndoOutcome
  'checkpoints': CheckpointSpace
  /** Deletes every run's checkpoints. */
  'checkpoints.clear': CheckpointSpace
}

export interface UndoFile {
  /** The path starts from the preview's `directory`. The whole `.git` of a repository counts as one file. */
  path: string
  action: 'restore' | 'delete'
  /** A file with a conflict is left alone unless `overwrite` names it. */
  conflict:
    | null
    /** A folder, file or link which the undo does not remove is in the way, so the file is always left alone. */
    | 'blocked'
    /** It may be an ignored file that was moved here. */
    | 'only-copy'
    /** Somebody else changed it too, while the work went on. */
    | 'both'
    /** Something else has changed it since. */
    | 'changed'
    /** It holds text that the work took out of a file which is left alone. */
    | 'moved'
    /** A turn after the end of the run changed it. */
    | 'later'
    /** We cannot tell who changed it. The preview's `doubts` say why. */
    | 'unsure'
}

export interface UndoPreview {
  directory: string
  /** The undo concerns the phases at these positions. */
  positions: number[]
  /** These phases wait even once an undo is undone, since they were edited or an earlier phase ran again. */
  stayWaiting: number[]
  /** The files are sorted by path. */
  files: UndoFile[]
  /** By path, a digest of each file with a conflict, which differs once that file has changed. Absent if none has one. */
  stamps?: Record<string, string>
  /** Only others changed these files during this work, so they stay. Absent if there are none. */
  byOthers?: string[]
  /** Why some files are `unsure`. Absent if none is. */
  doubts?: Doubt[]
  /** These commits were made since the work began, and stay. Absent if there are none. */
  commits?: Commit[]
  /** These of the `files` have staged changes, which stay and would go into the next commit. Absent if none has. */
  staged?: string[]
  /** Changes in these submodules cannot be taken back. */
  submodules: string[]
  /** Absent if there are none. */
  repositories?: UnrestoredRepositories
  /** The ignored files and folders that went during this work, and do not come back. Absent if there are none. */
  vanished?: string[]
  /** Why checkpoints miss some of this work, which may therefore stay. */
  gap?: CheckpointGap
  /** DSH stopped during a command of this work. */
  interrupted: boolean
  /** The obstacle is `executor-at-work`, which names that executor's session, `other-branch` or `on-a-branch`. */
  obstacle: Failure | null
  digest: string
}

export interface UndoOutcome {
  restored: number
  deleted: number
  /** The files that were left alone. */
  left: string[]
  /** As in the preview. */
  repositories?: UnrestoredRepositories
}

export interface CheckpointSpace {
  bytes: number
}
