/** The endpoints about runs. */
import * as v from 'valibot'
import type { PlanDifference } from './edits.ts'
import { runRef, slot } from './progress.ts'
import { index, language, modelChoice, name, phases, safeguards, starts, trials } from './requests.ts'
import type { Execution } from './results.ts'

import type { AssessmentPreview, StartPreview } from './run-previews.ts'
import type { RunsPage } from './run-view.ts'

export const undoConsent = v.object({
  /** This comes from the `UndoPreview` on screen. */
  digest: name,
  /** These files are taken back although they have a `conflict`. */
  overwrite: v.optional(v.array(v.string()), []),
  /** These files are left alone although they have none. */
  keep: v.optional(v.array(v.string())),
})

const start = {
  slot,
  /** If the model is absent, that of the phase or run before is used. */
  model: v.optional(modelChoice),
  note: v.optional(v.string()),
  /**
   * These ids from `StartPreview.said` are left out of the message. If they are absent, those of the phase before are
   * used.
   */
  unticked: v.optional(v.array(name)),
  /** Words that were said after the run's end go into the message only if this, beside `unticked`, names them. */
  tickedLater: v.optional(v.array(name)),
  /** This command is the phase's check from now on, and '' means none. If it is absent, the check stays. */
  check: v.optional(v.string()),
  /**
   * This says whether a phase that runs again takes its text from the plan's file, if that has changed there. If it is
   * absent, a preview and a start as `shown` do, and any other start is refused.
   */
  followFile: v.optional(v.boolean()),
  /** This applies only to `can.runAgain`. If it is absent, the run before decides. */
  phased: v.optional(v.boolean()),
  // These apply only to `can.runAgain`, and replace the division of the run before. See `StartPreview.again`.
  phases,
  starts,
  // These apply only to `can.runAgain`, which takes none of them from the run before.
  ...safeguards.entries,
  automatic: v.optional(v.boolean()),
  trials,
  /** The language applies only to a run that never had a first message. Any other run keeps its own. */
  language,
}

/** `model` reads this message in the planner's session. If it is absent, the model that wrote the plan does. */
const assessment = { run: runRef, language, question: v.optional(v.string(), ''), model: v.optional(modelChoice) }

const ofRun = v.object({ run: runRef })

export const runRequests = {
  'runs': v.object({ sessionId: name }),
  /** `version` counts from 0. If it is absent, the latest version is meant. */
  'run.plan': v.object({ run: runRef, version: v.optional(index) }),
  /** `undoFirst` gives the message of a `run.start` with `undo`, and `undoFrom` is its `position`. */
  'run.preview': v.object({ ...start, undoFirst: v.optional(v.boolean()), undoFrom: v.optional(index) }),
  'run.start': v.object({
    ...start,
    /**
     * The slot's phase and those after it are undone first. With `can.runAgain`, the run before is undone, from
     * `position` or whole.
     */
    undo: v.optional(v.object({ ...undoConsent.entries, position: v.optional(index) })),
    /** This comes from the `StartPreview` on screen, if there is one. */
    shown: v.optional(v.object({ digest: name, at: v.pipe(index, v.maxValue(8.64e15)) })),
  }),
  'run.automatic': v.object({ run: runRef, on: v.boolean() }),
  'run.markDone': v.object({ slot }),
  'run.end': ofRun,
  // These two, and `can.review`, are about an assessment.
  'run.reviewPreview': v.object(assessment),
  'run.review': v.object({ ...assessment, digest: name }),
}
export type StartRequest = v.InferOutput<(typeof runRequests)['run.start']>
export type AssessmentRequest = v.InferOutput<(typeof runRequests)['run.reviewPreview']>

export interface RunResults {
  /** The Plan tab of any session. */
  'runs': RunsPage
  /** A version of the plan, and how it differs from the one before, if there is one. */
  'run.plan': { plan: string; difference?: PlanDifference }
  /** What `run.start` would send. */
  'run.preview': StartPreview
  /** Starts the next phase, a phase again or the plan again, or retries that. A repeat gives the same result. */
  'run.start': Execution
  /**
   * Switches Continue automatically. If it is switched on after a phase has reported `done`, the next starts at once.
   */
  'run.automatic': null
  /** Marks a phase done. That starts nothing, even when continuing is automatic. */
  'run.markDone': null
  /** No more phases start, and a running one is stopped. */
  'run.end': null
  'run.reviewPreview': AssessmentPreview
  /** Sends the previewed message to the planner, in plan mode, once. */
  'run.review': { sessionId: string }
}
