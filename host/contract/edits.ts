/** Changing the plan of a run that has begun. */
import * as v from 'valibot'
import type { LeftOff } from './check-proposal.ts'
import type { Failure } from './errors.ts'
import { runRef } from './progress.ts'
import { index, name } from './requests.ts'
import type { Passage, Section } from './revision.ts'

const phaseWish = v.object({ id: v.string(), included: v.boolean(), check: v.string(), pause: v.boolean() })
export type PhaseWish = v.InferOutput<typeof phaseWish>

export const editRequests = {
  'run.editPreview': v.object({ run: runRef, text: v.string() }),
  'run.edit': v.object({
    run: runRef,
    /** The one that this edit began on. */
    version: index,
    text: v.string(),
    /** One for each of the preview's phases that has not started, in its order. */
    phases: v.array(phaseWish),
    /** The `FileChange.digest` that the user had seen. That change is not asked about again. */
    answers: v.optional(name),
  }),
  /** `editor` is any name that stays the same for one window. */
  'run.editing': v.object({ run: runRef, editor: name, open: v.boolean() }),
  'run.fileChange': v.object({ run: runRef }),
  'run.fileAnswer': v.object({ run: runRef, digest: name, follow: v.picklist(['run', 'file']) }),
}
export type EditRequest = v.InferOutput<(typeof editRequests)['run.edit']>

export interface EditResults {
  /** The phases that the run would have with this text. */
  'run.editPreview': EditPreview
  /** Makes a new version, unless nothing would change. A repeat gives the same result. */
  'run.edit': null
  /** While an editor is open, no phase starts by itself. Say so again within `LIMITS.editingSeconds`. */
  'run.editing': null
  /** Null unless the run waits because of its file. */
  'run.fileChange': FileChange | null
  'run.fileAnswer': null
}

export interface PlanEdit {
  /** In ms. */
  at: number
  /** The user edited the plan in the `tab`, or chose to follow its `file`. */
  source: 'tab' | 'file'
}

export interface DraftPhase extends PhaseWish {
  title: string
  /** From 1. */
  line: number
  started: boolean
  isNew: boolean
  leftOff?: LeftOff[]
}

export interface EditPreview {
  /** In the text's order, those left out too. */
  phases: DraftPhase[]
  sections: Section[]
  /** The titles of the started phases that the text changes or drops, and the text with those as they ran. */
  disturbed: { titles: string[]; restored: string } | null
}

/** How one version of a plan differs from the one before. */
export interface PlanDifference {
  changes: Passage[]
  /** The phases still to run then, in order. `was` is null for one that has joined the run. */
  remaining: {
    title: string
    check: string
    leftOff?: LeftOff[]
    pause: boolean
    was: { check: string; pause: boolean } | null
  }[]
  /** The titles of the phases that were to run, and that the later text ticks, puts off or leaves out. */
  dropped: string[]
  /** Only of a file: the open boxes that it adds to phases which have run. Following the file does not do them. */
  reopened: { title: string; boxes: string[] }[]
}

export interface FileChange {
  path: string
  /** Covers all of this. */
  digest: string
  /** What following the file would do. Null if there is an `obstacle` to that. */
  difference: PlanDifference | null
  obstacle: Failure | null
}
