/** Each session's edit of its plan and comments on it. */
import * as v from 'valibot'
import { LIMITS } from '../contract.ts'
import { comment } from '../contract/revision.ts'
import type { Table } from '../dsh/port.ts'
import { Records } from './records.ts'

const markup = v.object({
  /** The session's latest plan when this was written. */
  planSeq: v.number(),
  changedAt: v.number(),
  /** `of` is the hash of the plan that was edited. */
  revision: v.optional(v.object({ of: v.string(), hash: v.string(), text: v.string() })),
  comments: v.array(comment),
  /** What the planner was given on the plan at `planSeq`. `text` is the plan as the user had it then. */
  sent: v.optional(
    v.object({ planSeq: v.number(), text: v.string(), edited: v.boolean(), comments: v.array(comment) }),
  ),
  /** The named files that existed when the plan at `planSeq` was written, without which a deletion would not show. */
  files: v.optional(v.array(v.string())),
})
export type Markup = v.InferOutput<typeof markup>

const holdsWords = ({ revision, comments }: Markup) => Number(revision !== undefined || comments.length > 0)

export class Revisions {
  readonly #records: Records<Markup>
  #writing: Promise<unknown> = Promise.resolve()

  constructor(table: Table, warn: (message: string) => void) {
    this.#records = new Records('revisions', table, markup, warn, 2)
  }

  get(sessionId: string): Markup | undefined {
    return this.#records.get(sessionId)
  }

  /** One at a time, so that `change` reads what the update before it wrote. */
  update(sessionId: string, change: () => Omit<Markup, 'changedAt'>): Promise<void> {
    const written = this.#writing.then(async () => {
      await this.#records.put(sessionId, { ...change(), changedAt: Date.now() })
      const surplus = this.#records
        .all()
        .toSorted(([, a], [, b]) => holdsWords(b) - holdsWords(a) || b.changedAt - a.changedAt)
        .slice(LIMITS.revisedSessions)
      await Promise.all(surplus.map(([key]) => this.#records.delete(key)))
    })
    this.#writing = Promise.allSettled([written])
    return written
  }
}
