/** What DSH's logs cannot tell of a run: what the user chose, the changed files, and where settled phases stand. */
import * as v from 'valibot'
import { ERROR_CODES, type Failure, LIMITS, type RunRef } from '../contract.ts'
import { modelChoice } from '../contract/requests.ts'
import type { Table } from '../dsh/port.ts'
import { setup } from './receipts.ts'
import { Records } from './records.ts'

const files = {
  files: v.array(v.object({ path: v.string(), added: v.number(), deleted: v.number() })),
  unlisted: v.number(),
}

const progress = v.object({
  state: v.picklist(['running', 'needs-you', 'done', 'blocked', 'failed']),
  reason: v.nullable(v.picklist(['asking', 'stopped', 'no-report', 'interrupted', 'error'])),
  failure: v.nullable(v.object({ code: v.picklist(ERROR_CODES), detail: v.optional(v.string()) })),
  startedAt: v.nullable(v.number()),
  endedAt: v.nullable(v.number()),
  todos: v.nullable(v.object({ done: v.number(), total: v.number(), current: v.nullable(v.string()) })),
  report: v.nullable(v.object({ status: v.picklist(['done', 'blocked']), notes: v.string() })),
  answer: v.nullable(v.string()),
})

/** One hand-off that was delivered, or the planner itself in a run in place. */
const executor = v.object({
  position: v.number(),
  attempt: v.number(),
  sessionId: v.string(),
  model: v.optional(modelChoice),
  modelName: v.optional(v.string()),
  note: v.string(),
  marked: v.optional(v.boolean()),
  summaries: v.array(v.object({ turn: v.number(), ...files })),
  /** A phase's log as last read, so that a settled phase is never woken. */
  seen: v.optional(
    v.object({
      progress,
      changes: v.object({ ...files, fileToolsOnly: v.boolean() }),
      told: v.array(v.object({ text: v.string(), question: v.optional(v.string()), images: v.number() })),
    }),
  ),
})
export type Executor = v.InferOutput<typeof executor>

const run = v.object({
  /** Absent for a run in place, and for one that began in format 1. */
  setup: v.optional(setup),
  /** In the order in which they started. */
  executors: v.array(executor),
  /** What the user chose. Whether it is in force is known only in memory, so a restart pauses it. */
  automatic: v.optional(v.boolean()),
  ended: v.optional(v.boolean()),
  /** Only a run that is done or ended has one, and only such a run is evicted. */
  finishedAt: v.optional(v.number()),
})
export type RunRecord = v.InferOutput<typeof run>

export const runKey = ({ sessionId, planSeq, number }: RunRef): string => `${sessionId}#${planSeq}#${number}`
const plannerOf = (key: string): string => key.replace(/#\d+#\d+$/, '')

export class Runs {
  readonly #records: Records<RunRecord>

  constructor(table: Table, warn: (message: string) => void) {
    this.#records = new Records('runs', table, run, warn, 2)
  }

  get damage(): Failure | null {
    return this.#records.damage ?? null
  }

  get(ref: RunRef): RunRecord | undefined {
    return this.#records.get(runKey(ref))
  }

  planners(): Set<string> {
    return new Set(this.#records.all().map(([key]) => plannerOf(key)))
  }

  async discardAllOf(plannerId: string): Promise<void> {
    await Promise.all(
      this.#records
        .all()
        .filter(([key]) => plannerOf(key) === plannerId)
        .map(([key]) => this.#records.delete(key)),
    )
  }

  async save(ref: RunRef, record: RunRecord): Promise<void> {
    await this.#records.put(runKey(ref), record)
    const evicted = this.#records
      .all()
      .filter(([, { finishedAt }]) => finishedAt !== undefined)
      .toSorted(([, a], [, b]) => b.finishedAt! - a.finishedAt!)
      .slice(LIMITS.finishedRuns)
    await Promise.all(evicted.map(([key]) => this.#records.delete(key)))
  }
}
