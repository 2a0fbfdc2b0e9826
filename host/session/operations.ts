/** Runs one operation at a time on each planner's session. Equal requests share one operation. */
import type { Execution, Failure, ReviewRef } from '../contract.ts'
import { failureOf } from '../contract/refusal.ts'
import { Locks } from '../locks.ts'
import { sameReview } from '../plan/plans.ts'

export interface Operation {
  readonly review: ReviewRef
  /** Only `compacting` can be cancelled. */
  stage: 'compacting' | 'starting'
  readonly cancelled: AbortSignal
}

interface Asked extends Operation {
  key: string
  abort: AbortController
  outcome: Promise<unknown>
}

/** A cancel is only ever a moment ahead of its request, so few ids need remembering. */
const CANCELLED_IDS = 100

export class Operations {
  readonly #locks = new Locks()
  /** Each session has a queue, which begins with the operation that is under way. */
  readonly #asked = new Map<string, Asked[]>()
  #cancelledIds: string[] = []
  /** A summary is slow enough to outlast the page that asked for it, so its failure is kept until the next operation. */
  readonly #failedSummaries = new Map<string, { review: ReviewRef; failure: Failure }>()

  /** Equal `key`s must have the same type of result. */
  run<T>(
    review: ReviewRef,
    key: string,
    stage: Operation['stage'],
    work: (operation: Operation) => Promise<T>,
  ): Promise<T> {
    const asked = this.#asked.get(review.sessionId) ?? []
    const twin = asked.find(other => other.key === key && sameReview(other.review, review) && !other.cancelled.aborted)
    if (twin) return twin.outcome as Promise<T>

    const abort = new AbortController()
    const outcome = this.#locks
      .hold(review.sessionId, async () => {
        this.#failedSummaries.delete(review.sessionId)
        try {
          return await work(operation)
        } catch (error) {
          const failure = failureOf(error)
          if (failure.code === 'summary-failed') this.#failedSummaries.set(review.sessionId, { review, failure })
          throw error
        }
      })
      .finally(() => {
        asked.shift()
        if (asked.length === 0) this.#asked.delete(review.sessionId)
      })
    const operation: Asked = { review, key, stage, abort, cancelled: abort.signal, outcome }
    asked.push(operation)
    this.#asked.set(review.sessionId, asked)
    return outcome
  }

  current(sessionId: string): Operation | undefined {
    return this.#asked.get(sessionId)?.[0]
  }

  failedSummaryOf(review: ReviewRef): Failure | undefined {
    const last = this.#failedSummaries.get(review.sessionId)
    return last && sameReview(last.review, review) ? last.failure : undefined
  }

  settled(sessionId: string): Promise<void> {
    return this.#locks.free(sessionId)
  }

  /** Waits for the operation under way. The result is null if there is none, or if it starts no plan. */
  async outcome(sessionId: string): Promise<Execution | null> {
    const outcome = await this.#asked.get(sessionId)?.[0]?.outcome
    return typeof outcome === 'object' && outcome !== null && 'route' in outcome ? (outcome as Execution) : null
  }

  /** Tells whether a `cancel` for this request has arrived, perhaps before it. */
  wasCancelled(requestId: string | undefined): boolean {
    return requestId !== undefined && this.#cancelledIds.includes(requestId)
  }

  cancel(review: ReviewRef, requestId?: string): boolean {
    if (requestId !== undefined) this.#cancelledIds = [...this.#cancelledIds, requestId].slice(-CANCELLED_IDS)
    const compacting = (this.#asked.get(review.sessionId) ?? []).filter(
      operation => operation.stage === 'compacting' && sameReview(operation.review, review),
    )
    for (const operation of compacting) operation.abort.abort()
    return compacting.length > 0
  }

  /** Cancels compactions, and waits for hand-offs, which must not be left half done. */
  async drain(): Promise<void> {
    for (const { review } of [...this.#asked.values()].flat()) this.cancel(review)
    await this.#locks.allFree()
  }
}
