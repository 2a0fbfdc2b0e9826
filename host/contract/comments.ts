/** What the user says about lines that a run changed. */
import * as v from 'valibot'
import { countChars, LIMITS } from './limits.ts'
import { runRef } from './progress.ts'
import { index, name } from './requests.ts'

/** Each of these lines starts with `-`, `+` or a space, as in a `Hunk`. */
const quote = v.object({ before: v.array(v.string()), own: v.string(), after: v.array(v.string()) })

export const lineComment = v.object({
  /** The browser chooses it, so that saving a comment twice stores it once. */
  id: name,
  /** The path is that of a `ChangedFile`. */
  path: name,
  /** A line that was removed has its number in the file as it was before, and any other in the changed file. */
  line: index,
  /** This is the line and those around it, as the user saw them. */
  quote,
  text: v.string(),
})
export type LineComment = v.InferOutput<typeof lineComment>

/** A quoted line has its sign, and an ellipsis if it was longer. */
const isShort = (line: string): boolean => countChars(line) <= LIMITS.quotedLineChars + 2

function isQuotable({ quote: { before, own, after } }: LineComment): boolean {
  return Math.max(before.length, after.length) <= LIMITS.quotedLines && [...before, own, ...after].every(isShort)
}

export const commentRequests = {
  'run.comment': v.object({
    run: runRef,
    comment: v.pipe(lineComment, v.check(isQuotable, 'expected a shorter quote')),
  }),
  'run.withdrawFixes': v.object({ run: runRef, position: index }),
}

export interface CommentResults {
  /** Stores a comment in place of any with its id. A blank one is deleted. `run.start` of `can.fixes` sends them all. */
  'run.comment': null
  /** Removes a phase of fixes whose work has been undone. Its comments are then unsent again. */
  'run.withdrawFixes': null
}

/** Why a run takes no phase of fixes now. Nothing changes that for one that has `ended`, or been `replaced` by the next. */
export type FixesObstacle = 'unfinished' | 'busy' | 'ended' | 'replaced' | 'token-limit'
