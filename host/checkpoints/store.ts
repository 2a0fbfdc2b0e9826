/** Takes the checkpoints of all directories, and keeps each directory's in a git store of its own in DSH's home. */
import { existsSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { LIMITS } from '../contract.ts'
import { remember } from '../remember.ts'
import { Access } from './access.ts'
import type { Pair } from './compare.ts'
import { createStore } from './git.ts'
import { Heads } from './head.ts'
import { type Keeper, NO_KEEPER } from './keeper.ts'
import { areWhole, type NeededPair, remainsOf } from './losses.ts'
import { removeLeftovers } from './packs.ts'
import { Quota } from './quota.ts'
import { Reader } from './reader.ts'
import { repositoryAround } from './repository.ts'
import { bytesIn, bytesOf, namesIn, packFolder } from './space.ts'
import { type Bounds, Taker } from './take.ts'
import type { Checkpoint } from './trees.ts'
import { Undoer } from './undoer.ts'
import { Unkept } from './unkept.ts'

type Limits = Record<'checkpointFiles' | 'checkpointFileBytes' | 'checkpointDiskBytes', number>

/** The file times of this many directories stay in memory. */
const REMEMBERED_TAKERS = 4

/** Each write adds a pack and its index, and git opens them all. */
const CROWDED_FILES = 400

export class Checkpoints {
  readonly heads: Heads
  readonly reader: Reader
  readonly undoer: Undoer
  readonly #home: string
  readonly #root: string
  readonly #limits: Limits
  readonly #access: Access
  readonly #quota: Quota
  readonly #takers = new Map<string, Taker>()
  keeper: Keeper = NO_KEEPER

  constructor(home: string, limits: Limits = LIMITS) {
    this.heads = new Heads(home)
    this.#home = home
    this.#root = join(home, 'great-plan', 'checkpoints')
    this.#limits = limits
    this.#access = new Access(this.#root, {
      startAnew: (store, directory) => this.#startAnew(store, directory),
      noteLosses: directory => this.keeper.noteLosses(directory),
    })
    this.#quota = new Quota(this.#root, limits.checkpointDiskBytes, bytes => this.keeper.makeRoom(bytes))
    this.reader = new Reader(this.#access, limits.checkpointFileBytes)
    this.undoer = new Undoer(this.#access, limits.checkpointFileBytes)
  }

  /**
   * Rejects with `Unkept` if there is a reason that the user should hear. The files of `since` are held even if they
   * are ignored by now. An earlier checkpoint is worth more with a later one to compare it to, so one that `follows`
   * another is taken even after the repository has gone.
   */
  take(directory: string, since?: Checkpoint, follows: boolean = since !== undefined): Promise<Checkpoint> {
    const take = (): Promise<Checkpoint> =>
      this.#access.inspected(directory, since ? [since] : [], store => this.#take(store, directory, since, follows))
    return this.#quota.withRoom(this.#access.storeOf(directory), take)
  }

  /** Takes the slow first one, unless that is done. */
  async prepare(directory: string): Promise<void> {
    if (!this.#takers.has(this.#access.storeOf(directory))) await this.take(directory)
  }

  /** How many files the directory's last checkpoint holds, if one was taken since DSH started. */
  sizeOf(directory: string): number | undefined {
    return this.#takers.get(this.#access.storeOf(directory))?.size
  }

  /** Takes a checkpoint, and gives it with its fingerprint. Of a submodule, that covers only the commit. */
  async fingerprint(directory: string): Promise<{ checkpoint: Checkpoint; fingerprint: string }> {
    const checkpoint = await this.take(directory, undefined, true)
    const [own, { submodules }] = await Promise.all([
      this.reader.fingerprintOf(directory, checkpoint),
      this.reader.unseen(directory, [{ before: checkpoint, after: checkpoint }]),
    ])
    const present = submodules.map(name => join(directory, name)).filter(folder => existsSync(join(folder, '.git')))
    const heads = await Promise.all(present.map(folder => this.heads.headOf(folder)))
    return { checkpoint, fingerprint: [own, ...heads.map(head => head?.commit)].join(' ') }
  }

  /** Mends the directory's store if it is damaged, and then tells the keeper. */
  inspect(directory: string): Promise<void> {
    return this.#access.inspect(directory)
  }

  areWhole(directory: string, checkpoints: Checkpoint[]): Promise<boolean> {
    return this.#access.locked(directory, store => areWhole(store, checkpoints))
  }

  /** What is left of a pair after damage: the same object, a pair without the files that are lost, or nothing. */
  remainsOf(directory: string, pair: NeededPair): Promise<Pair | undefined> {
    return this.#access.locked(directory, store => remainsOf(store, pair))
  }

  /** About how much `prune` would free. */
  bytesBesides(directory: string, needed: Checkpoint[]): Promise<number> {
    return this.#access.in(directory, [], async store => {
      const kept = this.#keptIn(store, needed)
      if (kept.length === 0 || !existsSync(store)) return bytesIn(store)
      return (await bytesIn(packFolder(store))) - (await bytesOf(store, kept))
    })
  }

  bytesUsed(): Promise<number> {
    return bytesIn(this.#root)
  }

  async isCrowded(directory: string): Promise<boolean> {
    return (await namesIn(packFolder(this.#access.storeOf(directory)))).length > CROWDED_FILES
  }

  /** Drops all that a directory's store holds besides the `needed`, which are asked for when its turn has come. */
  prune(directory: string, needed: () => Checkpoint[]): Promise<void> {
    return this.#access.inspected(directory, [], async store => {
      // Also lets whoever got the last checkpoint write it down.
      if ((await namesIn(store)).length === 0) return
      const kept = this.#keptIn(store, needed())
      if (kept.length === 0) return this.#remove(store)
      this.reader.forgetComparisons()
      await this.#access.keepOnly(store, kept)
    })
  }

  /** Removes the stores of all other directories, unless a checkpoint has been taken there since DSH started. */
  async sweep(directories: string[]): Promise<void> {
    const needed = new Set(directories.map(directory => this.#access.storeOf(directory)))
    await this.#access.forEachStore(async store => {
      if (!needed.has(store) && !this.#takers.has(store)) await this.#remove(store)
    })
  }

  /** At start-up, for what a kill left half written. */
  removeLeftovers(): Promise<void> {
    return this.#access.forEachStore(removeLeftovers)
  }

  clear(): Promise<void> {
    return this.#access.forEachStore(store => this.#remove(store))
  }

  #keptIn(store: string, needed: Checkpoint[]): Checkpoint[] {
    if (needed.length === 0 && !this.#quota.isAwaitedBy(store)) return []
    return [needed, this.#takers.get(store)?.last ?? [], this.undoer.preparedIn(store)].flat()
  }

  #remove(store: string): Promise<void> {
    this.#takers.delete(store)
    this.undoer.forget(store)
    this.reader.forgetComparisons()
    return this.#access.keepOnly(store, [])
  }

  /** Reads every file again. That also gives the older checkpoints back whatever lost content the project still has. */
  async #startAnew(store: string, directory: string): Promise<void> {
    this.#takers.delete(store)
    this.reader.forgetComparisons()
    // If this fails, the runs show what stays lost, and the next checkpoint says why it fails too.
    if (this.keeper.mayTake()) await Promise.allSettled([this.#take(store, directory, undefined, true)])
  }

  async #take(store: string, directory: string, since: Checkpoint | undefined, follows: boolean): Promise<Checkpoint> {
    const taker = await this.#takerOf(store, directory, follows)
    const { checkpointFiles: files, checkpointFileBytes: fileBytes } = this.#limits
    const reserve: Bounds['reserve'] = (bytes, unstored) => this.#quota.reserve(store, bytes, unstored)
    return taker.take({ files, fileBytes, lenient: follows, reserve }, since)
  }

  async #takerOf(store: string, directory: string, follows: boolean): Promise<Taker> {
    let known = this.#takers.get(store)
    if (!known || !existsSync(store)) {
      if (!follows && !repositoryAround(realpathSync.native(directory)))
        throw new Unkept({ reason: 'not-a-repository' })
      await createStore(store)
      known = new Taker(store, directory, realpathSync.native(this.#home))
    }
    return remember(this.#takers, store, known, REMEMBERED_TAKERS)
  }
}
