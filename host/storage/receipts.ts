/**
 * How formats 1 and 2 recorded a hand-off. An unfinished receipt becomes an attempt of its run, and none is written.
 */
import * as v from 'valibot'
import { type Failure, LIMITS, type RunRef } from '../contract.ts'
import { ownPhase } from '../contract/progress.ts'
import { Refusal } from '../contract/refusal.ts'
import { reviewRef } from '../contract/requests.ts'
import type { Table } from '../dsh/port.ts'
import { Records } from './records.ts'
import { failure, queued, sessionChoices, setup } from './setup.ts'

const order = v.object({
  ...sessionChoices,
  title: v.string(),
  deliveryId: v.string(),
  text: v.string(),
  planAt: v.tuple([v.number(), v.number()]),
  phase: v.optional(ownPhase),
  /** With a plan's first hand-off in format 2. */
  run: v.optional(v.object({ setup, automatic: v.boolean() })),
  revised: v.optional(v.boolean()),
  queued,
  words: v.string(),
})

const shared = {
  review: reviewRef,
  planSeq: v.number(),
  /** Absent for a plan's first hand-off, the only kind in format 1. */
  place: v.optional(v.object({ number: v.number(), position: v.number(), attempt: v.number() })),
  request: v.string(),
  targetId: v.string(),
}

const unfinished = v.object({
  ...shared,
  state: v.picklist(['starting', 'stalled', 'uncertain']),
  order,
  failure: v.optional(failure),
})
export type Unfinished = v.InferOutput<typeof unfinished>

const receipt = v.variant('state', [unfinished, v.object({ ...shared, state: v.literal('done'), doneAt: v.number() })])
export type Receipt = v.InferOutput<typeof receipt>

const DAY_MS = 86_400_000

function keyOf({ review, planSeq, place }: Receipt): string {
  return [review.sessionId, planSeq, ...(place ? [place.number, place.position, place.attempt] : [])].join('#')
}

export function runOf({ review, planSeq, place }: Receipt): RunRef {
  return { sessionId: review.sessionId, planSeq, number: place?.number ?? 0 }
}

export class Receipts {
  readonly #records: Records<Receipt>

  constructor(table: Table, warn: (message: string) => void) {
    this.#records = new Records('receipts', table, receipt, warn, 2)
  }

  /** Storage that cannot be read is not empty: any plan without a review may have a receipt there. */
  get damage(): Failure | null {
    return this.#records.damage ?? null
  }

  /** Of a plan's first hand-off. */
  first({ sessionId, planSeq }: RunRef): Receipt | undefined {
    const key = `${sessionId}#${planSeq}`
    if (this.#records.isUnreadable(key)) throw new Refusal('receipt-unreadable')
    return this.#records.get(key)
  }

  unfinished(): Unfinished[] {
    return this.#records.all().flatMap(([, record]) => (record.state === 'done' ? [] : [record]))
  }

  unfinishedOf({ sessionId, planSeq, number }: RunRef): Unfinished[] {
    return this.unfinished().filter(record => {
      const run = runOf(record)
      return run.sessionId === sessionId && run.planSeq === planSeq && run.number === number
    })
  }

  discard(record: Receipt): Promise<void> {
    return this.#records.delete(keyOf(record))
  }

  /** A finished one may go, since its link card proves the execution. */
  async evict(): Promise<void> {
    const oldest = Date.now() - LIMITS.finishedReceiptDays * DAY_MS
    const expired = this.#records
      .all()
      .flatMap(([, record]) => (record.state === 'done' ? [record] : []))
      .toSorted((a, b) => b.doneAt - a.doneAt)
      .filter((record, rank) => rank >= LIMITS.finishedReceipts || record.doneAt < oldest)
    await Promise.all(expired.map(record => this.discard(record)))
  }
}
