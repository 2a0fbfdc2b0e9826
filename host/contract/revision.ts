/** Editing a plan, commenting on it, and keeping it in a file. */
import * as v from 'valibot'
import type { Failure } from './errors.ts'
import type { PlanFiles } from './plan-files.ts'
import { language, name, type ReviewRef, reviewRef } from './requests.ts'

export interface Section {
  /** Its name, and how many sections before it in this text have the same. */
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

export interface AnchoredSection extends Section {
  /** The same in every edit of one draft, wherever the section goes and whatever it is called. */
  anchor: string
  /** The titles of the sections that it is in, outermost first, without the plan's own. */
  parents: string[]
}

export interface Span {
  text: string
  change?: 'added' | 'removed'
}

/**
 * A `heading` is unchanged, and says where the next changes are. A `changed` passage has marked spans, and so has
 * one that was `moved-here` and edited.
 */
export interface Passage {
  kind: 'heading' | 'changed' | 'added' | 'removed' | 'moved-here' | 'moved-away'
  spans: Span[]
  /** An added or removed passage may be the real partner of a changed one that it resembles. These are its marks then. */
  compared?: Span[]
}

const short = v.pipe(v.string(), v.maxLength(400))

export const comment = v.object({
  /** A `Section.id`, in the text that would run. */
  section: short,
  /** An `AnchoredSection.anchor`. Where it is given, it decides the section. */
  anchor: v.optional(short),
  /** The section's title and its parents' when the comment was written. A later draft may lack the section. */
  heading: short,
  parents: v.optional(v.pipe(v.array(short), v.maxLength(5))),
  text: v.string(),
})
export type Comment = v.InferOutput<typeof comment>
export type AnchoredComment = Comment & { anchor: string }

/** With the opening words of its section, in the text that would run now. */
export type QuotedComment = AnchoredComment & { quote: string }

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

/** The plan's file no longer says what was read from it. With `saved` it is a file that the plan was saved to. */
export type FileDrift =
  | { state: 'changed'; saved?: { path: string; text: string } }
  | { state: 'unreadable'; failure: Failure }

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
    /**
     * The comments that were sent on the draft before, each with the changes in its section, unless that was `gone`.
     * The changes of a section that `moved` are those inside it, and its move is among the others.
     */
    answered: (Comment & { changes: Passage[]; gone?: boolean; moved?: boolean })[]
  } | null
  /** The file that the plan was read from or last saved to, from the session's directory. */
  ownFile?: string
  stale: StaleFile[]
  /** A plan file that we did not save: nothing before `since` is known, nor whether the `absent` files ever existed. */
  undated?: { since: number; absent: string[] }
  file?: FileDrift
  /** An edit or comments may be stored that cannot be read. */
  unreadable?: Failure
}

const review = reviewRef
/** The hash of the edit that the caller saw, or null if it saw none. Given that, any other edit is left as it is. */
const replaces = v.nullish(short)

export const revisionRequests = {
  'sections': v.object({ text: v.string(), review: v.optional(review) }),
  'revision.use': v.object({ review, text: v.string(), replaces }),
  'revision.discard': v.object({ review, replaces }),
  'revision.comment': v.object({ review, comment, replaces: v.optional(v.string()) }),
  'revision.send': v.object({ review, language }),
  'plan.save': v.object({
    review,
    revision: v.optional(v.string()),
    path: v.pipe(v.string(), v.maxLength(4096)),
    overwrite: v.optional(v.boolean(), false),
  }),
  'plan.reread': v.object({ review }),
  'plan.files': v.object({ sessionId: name }),
  'plan.open': v.object({ sessionId: name, path: name }),
}

export interface RevisionResults {
  /** Anchored in the plan of `review`, or else in the text itself. */
  'sections': AnchoredSection[]
  /** Stores an edit in place of any other. Null, and nothing kept, if the text is the plan's own. */
  'revision.use': { hash: string | null }
  'revision.discard': null
  /**
   * Replaces the section's comment; a blank one removes it. Given the text that it `replaces`, any other text stays.
   */
  'revision.comment': null
  /** Gives the planner the stored comments and edit as one piece of feedback. */
  'revision.send': null
  /** `path` is from the session's directory. */
  'plan.save': { path: string }
  /** Takes the plan's file as it is now, as `/great-plan <path>` does, and names that plan. */
  'plan.reread': ReviewRef
  /** Searches the session's directory, anew each time. */
  'plan.files': PlanFiles
  /** Takes a listed file as the session's plan, and names that plan. */
  'plan.open': ReviewRef
}
