/** Keeps all stores together within their limit. */
import { Locks } from '../locks.ts'
import type { Keeper } from './keeper.ts'
import { bytesIn, requireRoom } from './space.ts'
import { Unkept } from './unkept.ts'

/** Making room copies a whole store, so it frees this share of the limit beyond what is needed. */
const HEADROOM = 0.1

/** The stores would pass their limit by `excess` bytes. */
class OverLimit extends Unkept {
  readonly excess: number

  constructor(limit: number, excess: number) {
    super({ reason: 'disk-limit', limit })
    this.excess = excess
  }
}

export class Quota {
  readonly #root: string
  readonly #limit: number
  readonly #makeRoom: Keeper['makeRoom']
  readonly #queue = new Locks()
  /** No less than the space used. */
  #bytesAtMost = Infinity
  #awaiting: string | undefined

  constructor(root: string, limit: number, makeRoom: Keeper['makeRoom']) {
    this.#root = root
    this.#limit = limit
    this.#makeRoom = makeRoom
  }

  /** Whether room is being made for this store's next checkpoint. */
  isAwaitedBy(store: string): boolean {
    return this.#awaiting === store
  }

  /** Rejects unless there is room for this much more. Near the limit it asks for the closer figure, `unstored`. */
  async reserve(store: string, atMost: number, unstored: () => Promise<number>): Promise<void> {
    await requireRoom(store, atMost)
    const limit = this.#limit
    if (this.#bytesAtMost + atMost > limit) this.#bytesAtMost = await bytesIn(this.#root)
    const bytes = this.#bytesAtMost + atMost > limit ? await unstored() : atMost
    if (this.#bytesAtMost + bytes > limit) throw new OverLimit(limit, this.#bytesAtMost + bytes - limit)
    this.#bytesAtMost += bytes
  }

  /** Does a `write` that reserves its space, and makes room for it if need be. No store may be locked by the caller. */
  async withRoom<T>(store: string, write: () => Promise<T>): Promise<T> {
    try {
      return await write()
    } catch (error) {
      if (!(error instanceof OverLimit)) throw error
      return this.#queue.hold('', () => this.#afterMakingRoom(store, write))
    }
  }

  /** The room that was made for another write meanwhile may do for this one too. */
  async #afterMakingRoom<T>(store: string, write: () => Promise<T>): Promise<T> {
    this.#awaiting = store
    try {
      return await write()
    } catch (error) {
      if (!(error instanceof OverLimit)) throw error
      await this.#makeRoom({ needed: error.excess, wanted: error.excess + this.#limit * HEADROOM })
      return await write()
    } finally {
      this.#awaiting = undefined
    }
  }
}
