/** The durable record of each hand-off to a fresh session. */
import * as v from 'valibot'
import { ERROR_CODES, type Failure, LIMITS } from '../contract.ts'
import { modelChoice, reviewRef } from '../contract/requests.ts'
import type { Table } from '../dsh/port.ts'
import type { Plan } from '../plan/review.ts'
import { Records } from './records.ts'
import { Refusal } from '../contract/refusal.ts'

/** What the user approved: enough to start the executor without asking again. */
const order = v.object({
  title: v.string(),
  deliveryId: v.string(),
  text: v.string(),
  planAt: v.tuple([v.number(), v.number()]),
  images: v.array(v.object({ id: v.string(), name: v.nullable(v.string()), attachment: v.unknown() })),
  note: v.string(),
  language: v.picklist(['en', 'zh']),
  location: v.object({ directory: v.string(), project: v.string(), workspaceId: v.nullable(v.string()) }),
  preset: v.nullable(v.string()),
  model: modelChoice,
  permission: v.nullable(v.object({ id: v.string(), sandbox: v.string(), approval: v.string() })),
  pausedGoal: v.boolean(),
  /** The plan in `text` is the user's revision. */
  revised: v.optional(v.boolean()),
  /** The source's queued messages that `text` carries. */
  queued: v.array(v.object({ id: v.string(), text: v.string() })),
  /** The digest of what the user had said by then. */
  words: v.string(),
})
export type Order = v.InferOutput<typeof order>

const shared = { review: reviewRef, planSeq: v.number(), request: v.string(), targetId: v.string() }

const unfinished = v.object({
  ...shared,
  /** `stalled` is written only once the message is known to be absent from the target. */
  state: v.picklist(['starting', 'stalled', 'uncertain']),
  order,
  failure: v.optional(v.object({ code: v.picklist(ERROR_CODES), detail: v.optional(v.string()) })),
})
export type Unfinished = v.InferOutput<typeof unfinished>

const receipt = v.variant('state', [unfinished, v.object({ ...shared, state: v.literal('done'), doneAt: v.number() })])
export type Receipt = v.InferOutput<typeof receipt>

const DAY_MS = 86_400_000

/** By position in the log, because a provider may reuse call ids. */
function keyOf({ review, planSeq }: Pick<Receipt, 'review' | 'planSeq'>): string {
  return `${review.sessionId}#${planSeq}`
}

export class Receipts {
  readonly #records: Records<Receipt>

  constructor(table: Table, warn: (message: string) => void) {
    this.#records = new Records('receipts', table, receipt, warn)
  }

  /** Storage that cannot be read is not empty: any plan without a review may have a receipt there. */
  get damage(): Failure | null {
    return this.#records.damage ?? null
  }

  for(plan: Plan): Receipt | undefined {
    const key = keyOf({ review: plan.review, planSeq: plan.seq })
    if (this.#records.isUnreadable(key)) throw new Refusal('receipt-unreadable')
    return this.#records.get(key)
  }

  unfinished(): Unfinished[] {
    return this.#records.all().flatMap(([, record]) => (record.state === 'done' ? [] : [record]))
  }

  save(record: Unfinished): Promise<void> {
    return this.#records.put(keyOf(record), record)
  }

  discard(record: Receipt): Promise<void> {
    return this.#records.delete(keyOf(record))
  }

  /** Only once the link card is on disk: from then on the log proves the execution, and the receipt may go. */
  async finish({ review, planSeq, request, targetId }: Unfinished): Promise<void> {
    const done: Receipt = { review, planSeq, request, targetId, state: 'done', doneAt: Date.now() }
    await this.#records.put(keyOf(done), done)
    await this.evict()
  }

  async evict(): Promise<void> {
    const oldest = Date.now() - LIMITS.finishedReceiptDays * DAY_MS
    const expired = this.#records.all()
      .flatMap(([, record]) => (record.state === 'done' ? [record] : []))
      .toSorted((a, b) => b.doneAt - a.doneAt)
      .filter((record, rank) => rank >= LIMITS.finishedReceipts || record.doneAt < oldest)
    await Promise.all(expired.map(record => this.discard(record)))
  }
}
