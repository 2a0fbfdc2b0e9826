/** Editing a plan, commenting on it, and keeping it in a file. */
import * as v from 'valibot'
import { language, reviewRef } from './requests.ts'

export interface Section {
  /** Stays the same when sections are renumbered or reordered. */
  id: string
  /** Empty for text before the first heading. */
  title: string
  level: number
  /** From 1, subsections included. */
  line: number
  lastLine: number
  /** Its opening words. */
  quote: string
}

export interface Span {
  text: string
  change?: 'added' | 'removed'
}

/** A `heading` is unchanged, and says where the next changes are. Only a `changed` passage has marked spans. */
export interface Passage {
  kind: 'heading' | 'changed' | 'added' | 'removed' | 'moved-here' | 'moved-away'
  spans: Span[]
}

export const comment = v.object({
  /** A `Section.id`. */
  section: v.pipe(v.string(), v.maxLength(400)),
  /** The section's title when the comment was written. A later draft may lack the section. */
  heading: v.pipe(v.string(), v.maxLength(400)),
  text: v.string(),
})
export type Comment = v.InferOutput<typeof comment>

/** With the opening words of its section, in the text that would run now. */
export type QuotedComment = Comment & { quote: string }

export interface Revision {
  /** Names it to `execute`, `preview` and `estimate`. */
  hash: string
  title: string
  text: string
}

export interface StaleFile {
  /** From the session's directory. */
  path: string
  deleted: boolean
}

/** What the user has done to a plan, and what has happened to it since they last saw it. */
export interface Revising {
  /** The user's edit of this plan, and how it differs. */
  revision: (Revision & { changes: Passage[] }) | null
  /** An edit that has not run: of an earlier draft, or of this plan if it started without. */
  earlierRevision: Revision | null
  /** Not yet sent to the planner. */
  comments: QuotedComment[]
  /** How this draft differs from the one before, or from the user's edit if that was sent. Null for a first draft. */
  draft: {
    since: 'draft' | 'revision'
    /** Without those that are in `answered`. */
    changes: Passage[]
    /** The comments that were sent on the draft before, each with the changes in its section. */
    answered: (Comment & { changes: Passage[] })[]
  } | null
  stale: StaleFile[]
}

const review = reviewRef

export const revisionRequests = {
  'sections': v.object({ text: v.string() }),
  'revision.use': v.object({ review, text: v.string() }),
  'revision.discard': v.object({ review }),
  'revision.comment': v.object({ review, comment }),
  'revision.send': v.object({ review, language }),
  'plan.save': v.object({
    review,
    revision: v.optional(v.string()),
    path: v.pipe(v.string(), v.maxLength(4096)),
    overwrite: v.optional(v.boolean(), false),
  }),
}

export interface RevisionResults {
  'sections': Section[]
  /** Stores an edit in place of any other. Null, and nothing kept, if the text is the plan's own. */
  'revision.use': { hash: string | null }
  'revision.discard': null
  /** Replaces the section's comment; a blank one removes it. */
  'revision.comment': null
  /** Gives the planner the stored comments and edit as one piece of feedback. */
  'revision.send': null
  /** `path` is from the session's directory. */
  'plan.save': { path: string }
}
