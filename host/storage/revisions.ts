/** Each plan's edit and comments, and what is known of the files that it names. */
import * as v from 'valibot'
import { type Failure, LIMITS } from '../contract.ts'
import { comment } from '../contract/revision.ts'
import type { Table } from '../dsh/port.ts'
import { Locks } from '../locks.ts'
import { Records } from './records.ts'

export const REVISIONS_FORMAT = 3

/** Files that an edit named and its plan did not, each with when it was first named. */
const namedLater = v.array(v.object({ path: v.string(), namedAt: v.number() }))

/** What was known of a plan when it was saved to a file, or read from one. */
const copy = v.object({
  /** Absolute. */
  path: v.string(),
  notedAt: v.number(),
  /** The session's directory, which `files` and `namedLater` are from. Earlier releases did not note it. */
  directory: v.optional(v.string()),
  /** These tell the plan, touched up, from another. Earlier releases wrote only `fingerprint`. */
  phrases: v.optional(v.array(v.number())),
  fingerprint: v.optional(v.array(v.string())),
  /** Tells whether the file has changed since. Earlier releases did not note it. */
  hash: v.optional(v.string()),
  writtenAt: v.number(),
  /** `writtenAt` is only when the file was last saved before we first read it. */
  datedByFile: v.boolean(),
  /** The named files that have existed, from the session's directory. */
  files: v.array(v.string()),
  namedLater: v.optional(namedLater),
})
export type Copy = v.InferOutput<typeof copy>

export const markup = v.object({
  /** The plan's latest version when this was written. */
  planSeq: v.number(),
  changedAt: v.number(),
  /** `of` is the hash of the plan that was edited. */
  revision: v.optional(
    v.object({ of: v.string(), hash: v.string(), text: v.string(), namedLater: v.optional(namedLater) }),
  ),
  comments: v.array(comment),
  /** What the planner was given on the plan at `planSeq`. `text` is the plan as the user had it then. */
  sent: v.optional(
    v.object({ planSeq: v.number(), text: v.string(), edited: v.boolean(), comments: v.array(comment) }),
  ),
  /** The named files that existed when the plan at `planSeq` was written, without which a deletion would not show. */
  files: v.optional(v.array(v.string())),
  copies: v.optional(v.array(copy)),
})
export type Markup = v.InferOutput<typeof markup>

/** A plan in all its versions. */
export interface Owner {
  sessionId: string
  id: string
}

export const revisionKey = ({ sessionId, id }: Owner): string => `${sessionId}/${id}`

/** The user's words are the last to be forgotten. */
function worth({ revision, comments, copies }: Markup): number {
  if (revision || comments.length > 0) return 2
  return copies?.length ? 1 : 0
}

export class Revisions {
  readonly #records: Records<Markup>
  readonly #writing = new Locks()

  constructor(table: Table, warn: (message: string) => void) {
    this.#records = new Records('revisions', table, markup, warn, REVISIONS_FORMAT)
  }

  get(owner: Owner): Markup | undefined {
    return this.#records.get(revisionKey(owner))
  }

  /** Why an edit or comments may exist that `get` does not give. */
  damage(owner: Owner): Failure | undefined {
    // A record that the migration could not assign to a plan stays under its session's id.
    const key = [revisionKey(owner), owner.sessionId].find(candidate => this.#records.isUnreadable(candidate))
    return key === undefined ? this.#records.damage : { code: 'record-unreadable', detail: `revisions.${key}` }
  }

  /** From every session, latest first. */
  copies(): Copy[] {
    return this.#records
      .all()
      .flatMap(([, { copies = [] }]) => copies)
      .sort((a, b) => b.notedAt - a.notedAt)
  }

  /** One at a time, so that `change` reads what the update before it wrote. */
  update(owner: Owner, change: () => Omit<Markup, 'changedAt'>): Promise<void> {
    return this.#writing.hold('all', async () => {
      await this.#records.put(revisionKey(owner), { ...change(), changedAt: Date.now() })
      const surplus = this.#records
        .all()
        .toSorted(([, a], [, b]) => worth(b) - worth(a) || b.changedAt - a.changedAt)
        .slice(LIMITS.revisedPlans)
      await Promise.all(surplus.map(([key]) => this.#records.delete(key)))
    })
  }
}
