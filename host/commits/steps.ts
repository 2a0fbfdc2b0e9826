/** A step is what one stretch of work did to one path. A rename is two: a removal, and an addition that knows of it. */
import type { RawPath } from '../checkpoints/paths.ts'
import type { Version } from '../checkpoints/trees.ts'
import type { Entry } from './entries.ts'
import type { Stretch } from './work.ts'

export interface Step {
  stretch: Stretch
  /** From the repository's top. */
  path: RawPath
  /** The file as it was on disk. */
  before?: Version
  after?: Version
  /** The file as git takes it, after filters and the conversion of line ends. */
  was?: Entry
  is?: Entry
  /** What HEAD had at this path when the stretch began, and when it ended. */
  headBefore?: Entry
  headAfter?: Entry
  /** In a rename, the removal of the old path. */
  origin?: Step
}

/** Oldest first. `prefix` leads from the repository's top to the work's directory. */
export function stepsOf(stretches: Stretch[], prefix: RawPath): Step[] {
  return stretches.flatMap(stretch =>
    stretch.edits.flatMap(({ path, oldPath, before, after }) => {
      if (oldPath === undefined) return { stretch, path: prefix + path, before, after }
      const origin = { stretch, path: prefix + oldPath, before }
      return [origin, { stretch, path: prefix + path, after, origin }]
    }),
  )
}

/** Each path's steps, oldest first. */
export const byPath = (steps: Step[]): Map<RawPath, Step[]> => Map.groupBy(steps, ({ path }) => path)
