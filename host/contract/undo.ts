/** Checkpoints, and taking back what a run changed. */
import * as v from 'valibot'
import type { Failure } from './errors.ts'
import type { CheckpointGap } from './gaps.ts'
import { index } from './requests.ts'
import { runRef, undoConsent } from './runs.ts'

export const undoRequests = {
  'run.undoPreview': v.object({ run: runRef, position: index }),
  'run.undo': v.object({ run: runRef, position: index, ...undoConsent.entries }),
  'run.reinstatePreview': v.object({ run: runRef }),
  'run.reinstate': v.object({ run: runRef, ...undoConsent.entries }),
  'checkpoints': v.object({}),
  'checkpoints.clear': v.object({}),
}
export type UndoConsent = v.InferOutput<typeof undoConsent>

export interface UndoResults {
  /** What `run.undo` would do. It is refused with `run-changed` where `Run.undo` does not offer it. */
  'run.undoPreview': UndoPreview
  /** Takes back the phase at `position` and those after it. `files-changed` means: fetch the preview again. */
  'run.undo': UndoOutcome
  'run.reinstatePreview': UndoPreview
  /** Undoes the last undo: its files come back, and its phases count again. */
  'run.reinstate': UndoOutcome
  'checkpoints': CheckpointSpace
  /** Deletes every run's checkpoints. */
  'checkpoints.clear': CheckpointSpace
}

export interface UndoFile {
  /** The path starts from the preview's `directory`. */
  path: string
  action: 'restore' | 'delete'
  /**
   * `changed` means that something else has changed the file since, and `only-copy` that it may be an ignored file that
   * was moved here. Either is left alone unless `overwrite` names it. `blocked` means that a folder, file or link which
   * the undo does not remove is in the way, so the file is always left alone.
   */
  conflict: 'changed' | 'blocked' | 'only-copy' | null
}

export interface UndoPreview {
  directory: string
  /** The undo concerns the phases at these positions. */
  positions: number[]
  /** These phases wait even once an undo is undone, since they were edited or an earlier phase ran again. */
  stayWaiting: number[]
  /** The files are sorted by path. */
  files: UndoFile[]
  /** Changes in these submodules cannot be taken back. */
  submodules: string[]
  /** The ignored files and folders that went during this work, and do not come back. Absent if there are none. */
  vanished?: string[]
  /** Why checkpoints miss some of this work, which may therefore stay. */
  gap?: CheckpointGap
  /** DSH stopped during this work, so what was edited before it started again counts as part of it. */
  interrupted: boolean
  /** The obstacle is `executor-at-work`, and names that executor's session. */
  obstacle: Failure | null
  digest: string
}

export interface UndoOutcome {
  restored: number
  deleted: number
  /** The files that were left alone. */
  left: string[]
}

export interface CheckpointSpace {
  bytes: number
}
