/** What the user says about lines that a run changed. */
import * as v from 'valibot'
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
