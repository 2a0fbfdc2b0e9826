/** Runs one operation at a time on each source session. Equal requests share one operation. */
import type { Execution, ReviewRef } from '../contract.ts'
import { sameReview } from '../plan/plans.ts'

export interface Operation {
  readonly review: ReviewRef
  /** Only `compacting` can be cancelled. */
  stage: 'compacting' | 'starting'
  readonly cancelled: AbortSignal
}

interface Queued extends Operation {
  key: string
  abort: AbortController
  outcome: Promise<unknown>
}

/** A cancel is only ever a moment ahead of its request. */
const CANCELLED_IDS = 100

export class Operations {
  readonly #queues = new Map<string, Queued[]>()
  #cancelledIds: string[] = []

  /** Equal `key`s must have the same type of result. */
  run<T>(
    review: ReviewRef,
    key: string,
    stage: Operation['stage'],
    work: (operation: Operation) => Promise<T>,
  ): Promise<T> {
    const queue = this.#queues.get(review.sessionId) ?? []
    const twin = queue.find(other => other.key === key && sameReview(other.review, review) && !other.cancelled.aborted)
    if (twin) return twin.outcome as Promise<T>

    const abort = new AbortController()
    const outcome = Promise.allSettled(queue.map(other => other.outcome))
      .then(() => work(operation))
      .finally(() => {
        queue.shift()
        if (queue.length === 0) this.#queues.delete(review.sessionId)
      })
    const operation: Queued = { review, key, stage, abort, cancelled: abort.signal, outcome }
    queue.push(operation)
    this.#queues.set(review.sessionId, queue)
    return outcome
  }

  current(sessionId: string): Operation | undefined {
    return this.#queues.get(sessionId)?.[0]
  }

  async settled(sessionId: string): Promise<void> {
    await Promise.allSettled(this.#queues.get(sessionId)?.map(({ outcome }) => outcome) ?? [])
  }

  /** Null when nothing is under way, or when what is under way starts no plan. */
  async outcome(sessionId: string): Promise<Execution | null> {
    const outcome = await this.#queues.get(sessionId)?.[0]?.outcome
    return typeof outcome === 'object' && outcome !== null && 'route' in outcome ? (outcome as Execution) : null
  }

  /** Whether a `cancel` for this request has arrived, perhaps before it. */
  wasCancelled(requestId: string | undefined): boolean {
    return requestId !== undefined && this.#cancelledIds.includes(requestId)
  }

  cancel(review: ReviewRef, requestId?: string): boolean {
    if (requestId !== undefined) this.#cancelledIds = [...this.#cancelledIds, requestId].slice(-CANCELLED_IDS)
    const compacting = (this.#queues.get(review.sessionId) ?? []).filter(
      operation => operation.stage === 'compacting' && sameReview(operation.review, review),
    )
    for (const operation of compacting) operation.abort.abort()
    return compacting.length > 0
  }

  /** Cancels compactions, and waits for hand-offs, which must not be left half done. */
  async drain(): Promise<void> {
    const all = [...this.#queues.values()].flat()
    for (const operation of all) this.cancel(operation.review)
    await Promise.allSettled(all.map(operation => operation.outcome))
  }
}
