/** This file describes what a run keeps of its checkpoints and its undos. */
import * as v from 'valibot'
import { GAP_REASONS } from '../../contract/gaps.ts'

const checkpoint = v.pipe(v.string(), v.regex(/^[0-9a-f]{40}$/))

/** This is the checkout that a checkpoint is of. If absent, that is the `keptDirectory` of the run's location. */
const directory = v.optional(v.string())

/** A span is one period in which an attempt's session was at work, with a checkpoint at each end. Times are in ms. */
const span = v.object({
  before: checkpoint,
  after: checkpoint,
  from: v.number(),
  to: v.number(),
  /** DSH stopped meanwhile, and `after` is from when it started again. */
  interrupted: v.optional(v.boolean()),
  directory,
  /** No checkpoint could be taken at the span's end, so `after` only repeats `before`. */
  unclosed: v.optional(v.boolean()),
})
export type Span = v.InferOutput<typeof span>

export const attemptCheckpoints = v.object({
  /**
   * The spans are listed oldest first. Only the first may have changed nothing. What happened between two spans is not
   * the attempt's work.
   */
  spans: v.array(span),
  /** This is the span that is under way. */
  open: v.optional(v.pick(span, ['before', 'from', 'directory', 'interrupted'])),
  /** This is when the last span ended, even if it changed nothing and was not kept. */
  until: v.optional(v.number()),
  /** Some of the attempt's work was not seen, so it gets no more spans. */
  gap: v.optional(
    v.object({ reason: v.picklist(GAP_REASONS), detail: v.optional(v.string()), limit: v.optional(v.number()) }),
  ),
})
export type AttemptCheckpoints = v.InferOutput<typeof attemptCheckpoints>

const pair = v.object({ before: checkpoint, after: checkpoint, directory })
export type PlacedPair = v.InferOutput<typeof pair>

/** This record describes an undo, or the undoing of one. */
export const storedUndo = v.object({
  position: v.number(),
  at: v.number(),
  /** The undo covers the work of the attempts in these sessions. */
  sessionIds: v.array(v.string()),
  /** Each pair holds the files of one checkout, before and after the undo. */
  pairs: v.array(pair),
  /** The undo leaves these files alone. */
  left: v.optional(v.array(v.string())),
  /** This undo takes the last undo back. */
  reinstates: v.optional(v.boolean()),
})
export type Undo = v.InferOutput<typeof storedUndo>
