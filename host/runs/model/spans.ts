/** This file describes what a run keeps of its checkpoints and its undos. */
import * as v from 'valibot'
import { type Doubt, DOUBTS } from '../../contract/authors.ts'
import { GAP_REASONS } from '../../contract/gaps.ts'

const checkpoint = v.pipe(v.string(), v.regex(/^[0-9a-f]{40}$/))

/** This is the checkout that a checkpoint is of. If absent, that is the `keptDirectory` of the run's location. */
const directory = v.optional(v.string())

const branch = v.nullable(v.string())

/** This is where git's HEAD was at a checkpoint. `logged` is how far its reflog reached. */
const head = v.object({ branch, commit: v.nullable(v.string()), logged: v.number() })

/** A span is a period with a checkpoint at each end, whose changes have one author. Times are in ms. */
const span = v.object({
  before: checkpoint,
  after: checkpoint,
  from: v.number(),
  to: v.number(),
  directory,
  /** Without this, the changes are the attempt's own. */
  by: v.optional(v.literal('others')),
  /** We cannot tell whose the changes are. */
  doubt: v.optional(v.picklist(DOUBTS)),
  /** DSH stopped meanwhile, and `after` is from when it started again. */
  interrupted: v.optional(v.boolean()),
  /** The run was over, or the attempt undone, when the span began. */
  later: v.optional(v.boolean()),
  /** Files changed, and not only what is ignored. */
  hasEdits: v.optional(v.boolean()),
  /** No checkpoint could be taken at the span's end, so `after` only repeats `before`. */
  unclosed: v.optional(v.boolean()),
  /** The span is no period of work. It holds what the undo of single files that was made at this time wrote. */
  amends: v.optional(v.number()),
  headBefore: v.optional(head),
  headAfter: v.optional(head),
  commits: v.optional(v.array(v.object({ id: v.string(), subject: v.string() }))),
})
export type Span = v.InferOutput<typeof span>
export type Authorship = Pick<Span, 'by' | 'doubt' | 'interrupted' | 'later'>

/** While a span `by` others is open, the executor is thinking, reading or waiting. */
const openSpan = v.pick(span, ['before', 'from', 'directory', 'by', 'doubt', 'interrupted', 'later', 'headBefore'])
export type OpenSpan = v.InferOutput<typeof openSpan>

export const doubtIn = ({ doubt, interrupted }: Authorship): Doubt | undefined => (interrupted ? 'interrupted' : doubt)

export function authorOf(one: Authorship): 'run' | 'unsure' | 'later' | 'others' {
  if (one.by === 'others' && !doubtIn(one)) return 'others'
  if (one.later) return 'later'
  return doubtIn(one) ? 'unsure' : 'run'
}

/** Tells whether a span's changes are the run's, or may be. */
export const isWork = (one: Authorship): boolean => ['run', 'unsure'].includes(authorOf(one))

export const attemptCheckpoints = v.object({
  /**
   * The spans are listed oldest first. Only the first may have changed nothing. What happened between two spans has
   * nothing to do with the attempt.
   */
  spans: v.array(span),
  /** This is the span that is under way. */
  open: v.optional(openSpan),
  /** This is when the last span ended, even if it changed nothing and was not kept. */
  until: v.optional(v.number()),
  /** A command of the executor's was running in the background when it came to rest. */
  leftJobs: v.optional(v.boolean()),
  /** Some of the attempt's work was not seen, so it gets no more spans. */
  gap: v.optional(
    v.object({ reason: v.picklist(GAP_REASONS), detail: v.optional(v.string()), limit: v.optional(v.number()) }),
  ),
})
export type AttemptCheckpoints = v.InferOutput<typeof attemptCheckpoints>

/** `branch` is the one that an undo wrote its files on, if that is known. */
const pair = v.object({ before: checkpoint, after: checkpoint, directory, branch: v.optional(branch) })
export type PlacedPair = v.InferOutput<typeof pair>

export const unrestoredRepositories = v.object({ staying: v.array(v.string()), withoutHistory: v.array(v.string()) })

/** This record describes an undo, the undoing of one, or the bringing back of files. */
export const storedUndo = v.object({
  position: v.number(),
  at: v.number(),
  /** The undo covers the work of the attempts in these sessions. */
  sessionIds: v.array(v.string()),
  /** Each pair holds the files of one checkout, before and after the undo. */
  pairs: v.array(pair),
  /** The undo leaves these files alone. */
  left: v.optional(v.array(v.string())),
  /** The undo does not put these repositories back as they were. */
  repositories: v.optional(unrestoredRepositories),
  /** Damage to the checkpoints has taken some of its files. */
  damaged: v.optional(v.boolean()),
  /** This undo takes the last undo back. */
  reinstates: v.optional(v.boolean()),
  /** This undo only writes files that an earlier one removed, and covers no attempt. */
  bringsBack: v.optional(v.boolean()),
  /** The undo whose files it brings back was made at this time. */
  removedAt: v.optional(v.number()),
  /** This undo only takes back what was done to the file with this path, and covers no attempt. */
  takesBack: v.optional(v.string()),
  /**
   * An undo that brings files back or takes one back writes these. One that restores tests finds these put back by hand.
   * A file that was renamed counts as two.
   */
  paths: v.optional(v.array(v.string())),
  /** This undo only puts back the tests that hold the phase at `position`, and covers no attempt. */
  restoresTests: v.optional(v.boolean()),
})
export type Undo = v.InferOutput<typeof storedUndo>
