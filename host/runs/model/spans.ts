/** What a run keeps of its checkpoints and its undos. */
import { isAbsolute, relative, sep } from 'node:path'
import * as v from 'valibot'
import { GAP_REASONS } from '../../contract/gaps.ts'
import type { Setup } from '../../storage/setup.ts'

const checkpoint = v.pipe(v.string(), v.regex(/^[0-9a-f]{40}$/))

/** The checkout that a checkpoint is of. If absent, that is the `keptDirectory` of the run's location. */
const directory = v.optional(v.string())

/** One stretch in which an attempt's session was at work. Times are in ms. */
const span = v.object({
  before: checkpoint,
  after: checkpoint,
  from: v.number(),
  to: v.number(),
  /** DSH stopped meanwhile, and `after` is from when it started again. */
  interrupted: v.optional(v.boolean()),
  directory,
  /** No checkpoint could be taken at its end, so `after` only repeats `before`. */
  unclosed: v.optional(v.boolean()),
})
export type Span = v.InferOutput<typeof span>

export const attemptCheckpoints = v.object({
  /** The spans, oldest first. Only the first may have changed nothing. What happened between two is not the attempt's. */
  spans: v.array(span),
  /** The span that is under way. */
  open: v.optional(v.pick(span, ['before', 'from', 'directory', 'interrupted'])),
  /** When the last span ended, even if it changed nothing and was not kept. */
  until: v.optional(v.number()),
  /** Some of the attempt's work was not seen, so it gets no more spans. */
  gap: v.optional(
    v.object({ reason: v.picklist(GAP_REASONS), detail: v.optional(v.string()), limit: v.optional(v.number()) }),
  ),
})
export type AttemptCheckpoints = v.InferOutput<typeof attemptCheckpoints>

const pair = v.object({ before: checkpoint, after: checkpoint, directory })
export type PlacedPair = v.InferOutput<typeof pair>

/** An undo, or the undoing of one. */
export const storedUndo = v.object({
  position: v.number(),
  at: v.number(),
  /** The sessions of the attempts whose work it is about. */
  sessionIds: v.array(v.string()),
  /** For each checkout in which it changes files, those files before and after. */
  pairs: v.array(pair),
  /** The files that it leaves alone. */
  left: v.optional(v.array(v.string())),
  /** It takes the last undo back. */
  reinstates: v.optional(v.boolean()),
})
export type Undo = v.InferOutput<typeof storedUndo>

export function isWithin(outer: string, inner: string): boolean {
  const path = relative(outer, inner)
  return path.split(sep)[0] !== '..' && !isAbsolute(path)
}

/** Within one checkout, the directory whose files are kept: the project, unless the session has moved out of it. */
export const keptDirectory = ({ project, directory }: Setup['location']): string =>
  isWithin(project, directory) ? project : directory
