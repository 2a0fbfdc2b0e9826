/** The durable record of each hand-off to a fresh session. */
import * as v from 'valibot'
import { ERROR_CODES, type Failure, LIMITS, type PartKind, type Slot } from '../contract.ts'
import { modelChoice, reviewRef } from '../contract/requests.ts'
import { ownPhase } from '../contract/runs.ts'
import type { Table } from '../dsh/port.ts'
import type { Plan } from '../plan/plans.ts'
import { placedTitle } from '../plan/runs/division.ts'
import { Records } from './records.ts'
import { Refusal } from '../contract/refusal.ts'

const choices = {
  images: v.array(v.object({ id: v.string(), name: v.nullable(v.string()), attachment: v.unknown() })),
  note: v.string(),
  language: v.picklist(['en', 'zh']),
  location: v.object({ directory: v.string(), project: v.string(), workspaceId: v.nullable(v.string()) }),
  preset: v.nullable(v.string()),
  model: modelChoice,
  permission: v.nullable(v.object({ id: v.string(), sandbox: v.string(), approval: v.string() })),
  pausedGoal: v.boolean(),
}

const headings = v.array(v.object({ title: v.string(), line: v.number() }))

/** What the user approved for a whole run: enough to write the first message of any later session. */
export const setup = v.object({
  ...choices,
  opening: v.array(
    v.object({
      kind: v.pipe(
        v.string(),
        v.transform(kind => kind as PartKind),
      ),
      text: v.string(),
    }),
  ),
  division: v.optional(v.object({ phases: v.array(headings), skipped: headings })),
})
export type Setup = v.InferOutput<typeof setup>

/** What the user approved: enough to start the executor without asking again. */
const order = v.object({
  ...choices,
  title: v.string(),
  deliveryId: v.string(),
  text: v.string(),
  planAt: v.tuple([v.number(), v.number()]),
  phase: v.optional(ownPhase),
  /** With a plan's first hand-off, so that a run is stored only once it has begun. Format 1 has none. */
  run: v.optional(v.object({ setup, automatic: v.boolean() })),
  /** The plan in `text` is the user's revision. */
  revised: v.optional(v.boolean()),
  /** The source's queued messages that `text` carries. */
  queued: v.array(v.object({ id: v.string(), text: v.string() })),
  /** The digest of what the user had said by then. */
  words: v.string(),
})
export type Order = v.InferOutput<typeof order>

export function sessionTitle({ title, phase }: Order): string {
  return phase ? placedTitle(phase) : title
}

const shared = {
  review: reviewRef,
  planSeq: v.number(),
  /** As `Plan.place`. Format 1 knew only first hand-offs, so its records read as they are. */
  place: v.optional(v.object({ number: v.number(), position: v.number(), attempt: v.number() })),
  request: v.string(),
  targetId: v.string(),
}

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
function keyOf({ review, planSeq, place }: Pick<Receipt, 'review' | 'planSeq' | 'place'>): string {
  return [review.sessionId, planSeq, ...(place ? [place.number, place.position, place.attempt] : [])].join('#')
}

export function slotOf({ review, planSeq, place }: Receipt): Slot {
  const { number, position, attempt } = place ?? { number: 0, position: 0, attempt: 0 }
  return { run: { sessionId: review.sessionId, planSeq, number }, position, attempt }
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

  for(plan: Plan): Receipt | undefined {
    const key = keyOf({ review: plan.review, planSeq: plan.seq, place: plan.place })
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
  async finish({ review, planSeq, place, request, targetId }: Unfinished): Promise<void> {
    const done: Receipt = { review, planSeq, place, request, targetId, state: 'done', doneAt: Date.now() }
    await this.#records.put(keyOf(done), done)
    await this.evict()
  }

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
