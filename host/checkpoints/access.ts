/** Lets one piece of work at a time into each store, and mends a store that turns out to be damaged. */
import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { Refusal } from '../contract/refusal.ts'
import { sha256 } from '../hash.ts'
import { Locks } from '../locks.ts'
import { createStore } from './git.ts'
import type { Keeper } from './keeper.ts'
import { areWhole } from './losses.ts'
import { PackInspector, removeLeftovers } from './packs.ts'
import { keepOnly, namesIn } from './space.ts'
import type { Checkpoint } from './trees.ts'
import { Unkept } from './unkept.ts'

type Work<T> = (store: string) => Promise<T>

/** What follows the mending of a store: `startAnew` while it is still locked, and then `noteLosses`. */
interface AfterMending extends Pick<Keeper, 'noteLosses'> {
  startAnew(store: string, directory: string): Promise<void>
}

/** An error with a reason, or with the system's code, has another cause than what a store holds. */
const mayBeDamage = (error: unknown): boolean =>
  !(error instanceof Unkept || error instanceof Refusal || (error as NodeJS.ErrnoException).code)

export class Access {
  readonly #root: string
  readonly #afterMending: AfterMending
  readonly #locks = new Locks()
  readonly #packs = new PackInspector()

  constructor(root: string, afterMending: AfterMending) {
    this.#root = root
    this.#afterMending = afterMending
  }

  storeOf(directory: string): string {
    return join(this.#root, sha256(directory).slice(0, 32))
  }

  /** Works in a store as it is. */
  locked<T>(directory: string, work: Work<T>): Promise<T> {
    const store = this.storeOf(directory)
    return this.#locks.hold(store, async () => {
      try {
        return await work(store)
      } catch (error) {
        await removeLeftovers(store)
        throw error
      }
    })
  }

  /**
   * Works in a store, and once more after mending it if the failure may be due to damage. If some of the checkpoints
   * or blobs that the work `reads` are lost for good, the keeper hears of that first, and the gap is `damaged`.
   */
  async in<T>(directory: string, reads: string[], work: Work<T>): Promise<T> {
    try {
      return await this.locked(directory, work)
    } catch (error) {
      if (!mayBeDamage(error) || !existsSync(this.storeOf(directory))) throw error
      await this.#mendIf(directory, async store => {
        this.#packs.forget(store)
        await createStore(store)
        return (await this.#packs.inspect(store)) || !(await areWhole(store, reads))
      })
    }
    return this.locked(directory, work).catch(async (error: unknown) => {
      const isLost = mayBeDamage(error) && !(await this.locked(directory, store => areWhole(store, reads)))
      throw isLost ? new Unkept({ reason: 'damaged' }) : error
    })
  }

  /** Git may notice no damage in a file's content, so work that stores, compares or restores any checks the packs first. */
  async inspected<T>(directory: string, reads: string[], work: Work<T>): Promise<T> {
    await this.inspect(directory)
    return this.in(directory, reads, work)
  }

  /** Reads without waiting for a slow checkpoint, unless that fails. */
  atOnce<T>(directory: string, reads: string[], work: Work<T>): Promise<T> {
    return work(this.storeOf(directory)).catch(() => this.in(directory, reads, work))
  }

  inspect(directory: string): Promise<void> {
    return this.#mendIf(directory, store => this.#packs.inspect(store))
  }

  async forEachStore(work: Work<void>): Promise<void> {
    const stores = (await namesIn(this.#root)).map(name => join(this.#root, name))
    await Promise.all(stores.map(store => this.#locks.hold(store, () => work(store))))
  }

  /** Leaves only these in a store that the caller has locked. With none, the store itself goes. */
  keepOnly(store: string, checkpoints: Checkpoint[]): Promise<void> {
    this.#packs.forget(store)
    return checkpoints.length > 0 ? keepOnly(store, checkpoints) : rm(store, { recursive: true, force: true })
  }

  async #mendIf(directory: string, findsDamage: Work<boolean>): Promise<void> {
    const wasDamaged = await this.locked(directory, async store => {
      const isDamaged = await findsDamage(store)
      if (isDamaged) await this.#afterMending.startAnew(store, directory)
      return isDamaged
    })
    if (wasDamaged) await this.#afterMending.noteLosses(directory)
  }
}
