/** The checkpoints of all directories, each directory's in a git store of its own in DSH's home. */
import { existsSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { type CheckpointGap, LIMITS, type UndoOutcome } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import { Locks } from '../locks.ts'
import { sha256 } from '../hash.ts'
import { between } from './between.ts'
import { changesOver, editsOf, type FileChange, type Pair } from './compare.ts'
import { createStore, git } from './git.ts'
import { Heads } from './head.ts'
import { withoutStranding } from './inner-repositories.ts'
import { areWhole, type NeededPair, remainsOf } from './losses.ts'
import { PackInspector, removeLeftovers } from './packs.ts'
import { vanishedOver } from './only-copies.ts'
import { type RawPath, toRaw, toText } from './paths.ts'
import { remember } from './remember.ts'
import { repositoryAround } from './repository.ts'
import { restore } from './restore.ts'
import type { Stretch } from './reversal.ts'
import { bytesIn, bytesOf, keepOnly, namesIn, packFolder, requireRoom } from './space.ts'
import { describe, keepBothSides, type Survey, survey } from './survey.ts'
import { type Bounds, Taker } from './take.ts'
import { tooLargeOver } from './too-large.ts'
import { type Checkpoint, FILES, notesOf, type Version, versionsIn } from './trees.ts'
import { Unkept } from './unkept.ts'

type Limits = Record<'checkpointFiles' | 'checkpointFileBytes' | 'checkpointDiskBytes', number>

/** How many directories' file times, and how many comparisons, stay in memory. */
const REMEMBERED = { takers: 4, comparisons: 100 }

/** Each write adds a pack and its index, and git opens them all. */
const CROWDED_FILES = 400

/** Making room copies a whole store, so it frees this share of the limit beyond what is needed. */
const HEADROOM = 0.1

/** A keeper knows which checkpoints are needed, and by whom. It is called while no store is locked. */
export interface Keeper {
  /** Whether the user lets us copy a project's files. */
  mayTake(): boolean
  /** The directory's store was damaged, and may lack some of what it held. This never rejects. */
  noteLosses(directory: string): Promise<void>
  /** Frees the `wanted` bytes, or else the `needed` ones, or else none. */
  makeRoom(bytes: { needed: number; wanted: number }): Promise<void>
}

const NO_KEEPER: Keeper = { mayTake: () => true, noteLosses: async () => {}, makeRoom: async () => {} }

/** The stores would pass their limit by `excess` bytes. */
class OverLimit extends Unkept {
  readonly excess: number

  constructor(limit: number, excess: number) {
    super({ reason: 'disk-limit', limit })
    this.excess = excess
  }
}

/** An error with a reason, or with the system's code, has another cause than what a store holds. */
const mayBeDamage = (error: unknown): boolean =>
  !(error instanceof Unkept || error instanceof Refusal || (error as NodeJS.ErrnoException).code)

const sidesOf = (pairs: readonly Pair[]): Checkpoint[] => pairs.flatMap(({ before, after }) => [before, after])

const rootOf = (directory: string): RawPath => toRaw(realpathSync.native(directory))

const keyOf = (directory: string, pairs: readonly Pair[]): string =>
  directory + pairs.map(({ before, after }) => before + after).join()

export class Checkpoints {
  readonly heads: Heads
  readonly #home: string
  readonly #root: string
  readonly #limits: Limits
  readonly #locks = new Locks()
  readonly #takers = new Map<string, Taker>()
  readonly #comparisons = new Map<string, FileChange[]>()
  readonly #fingerprints = new Map<Checkpoint, string>()
  readonly #vanished = new Map<string, RawPath[]>()
  /** By store, the last undo that was prepared. Its run names it only a moment later. */
  readonly #prepared = new Map<string, Checkpoint[]>()
  /** No less than the space used. */
  #bytesAtMost = Infinity
  readonly #packs = new PackInspector()
  /** The stores whose next checkpoint waits for room, and the queue in which room is made. */
  readonly #room = { awaitedBy: new Set<string>(), queue: new Locks() }
  keeper: Keeper = NO_KEEPER

  constructor(home: string, limits: Limits = LIMITS) {
    this.heads = new Heads(home)
    this.#home = home
    this.#root = join(home, 'great-plan', 'checkpoints')
    this.#limits = limits
  }

  /**
   * Rejects with `Unkept` if there is a reason that the user should hear. The files of `since` are held even if they
   * are ignored by now. An earlier checkpoint is worth more with a later one to compare it to, so one that `follows`
   * another is taken even after the repository has gone.
   */
  async take(directory: string, since?: Checkpoint, follows: boolean = since !== undefined): Promise<Checkpoint> {
    const take = (): Promise<Checkpoint> =>
      this.#inspected(directory, store => this.#take(store, directory, since, follows), since ? [since] : [])
    try {
      return await take()
    } catch (error) {
      if (!(error instanceof OverLimit)) throw error
      return this.#room.queue.hold('', () => this.#withRoom(directory, take))
    }
  }

  /** Takes the slow first one, unless that is done. */
  async prepare(directory: string): Promise<void> {
    if (!this.#takers.has(this.#storeOf(directory))) await this.take(directory)
  }

  /** How many files the directory's last checkpoint holds, if one was taken since DSH started. */
  sizeOf(directory: string): number | undefined {
    return this.#takers.get(this.#storeOf(directory))?.size
  }

  /** What these stretches of work changed between them, and nothing that happened in between. Oldest first. */
  async compare(directory: string, pairs: readonly Pair[]): Promise<FileChange[]> {
    const key = keyOf(directory, pairs)
    const changes =
      this.#comparisons.get(key) ?? (await this.#in(directory, store => changesOver(store, pairs), sidesOf(pairs)))
    return remember(this.#comparisons, key, changes, REMEMBERED.comparisons)
  }

  /** Takes a checkpoint. Its fingerprint is the same for the same files, whatever is ignored beside them. */
  async fingerprint(directory: string): Promise<{ checkpoint: Checkpoint; fingerprint: string }> {
    const checkpoint = await this.take(directory, undefined, true)
    const list = (store: string): Promise<Buffer> => git(store, ['ls-tree', checkpoint, FILES.slice(0, -1)])
    const known = this.#fingerprints.get(checkpoint) ?? sha256(String(await this.#in(directory, list, [checkpoint])))
    return { checkpoint, fingerprint: remember(this.#fingerprints, checkpoint, known, REMEMBERED.comparisons) }
  }

  /** Every file of a checkpoint, by its path. */
  async filesIn(directory: string, checkpoint: Checkpoint): Promise<Map<string, Version>> {
    const versions = await this.#in(directory, store => versionsIn(store, checkpoint), [checkpoint])
    return new Map([...versions].map(([path, version]) => [toText(path), version]))
  }

  /** The paths of the files that differ between two checkpoints. */
  async edited(directory: string, pair: Pair): Promise<string[]> {
    return [...(await this.#in(directory, store => editsOf(store, pair), sidesOf([pair]))).keys()].map(toText)
  }

  /** The ignored files and folders that these stretches of work removed. */
  async vanished(directory: string, pairs: readonly Pair[]): Promise<string[]> {
    const key = keyOf(directory, pairs)
    const paths =
      this.#vanished.get(key) ?? (await this.#in(directory, store => vanishedOver(store, pairs), sidesOf(pairs)))
    return remember(this.#vanished, key, paths, REMEMBERED.comparisons).map(toText)
  }

  /** The pair's `before`, with only these paths as they are `after`. */
  between(directory: string, pair: Pair, paths: string[]): Promise<Checkpoint> {
    return this.#in(directory, store => between(store, pair, new Set(paths.map(toRaw))), sidesOf([pair]))
  }

  /** One side of a `FileChange`. `content` is null if it is larger than `maxBytes`. A link's is where it points. */
  async read(
    directory: string,
    { blob }: Version,
    maxBytes: number,
  ): Promise<{ bytes: number; content: Buffer | null }> {
    return this.#atOnce(directory, [blob], async store => {
      const bytes = Number(await git(store, ['cat-file', '-s', blob]))
      return { bytes, content: bytes > maxBytes ? null : await git(store, ['cat-file', 'blob', blob]) }
    })
  }

  /** Both sides of a `FileChange`, as a unified diff. */
  patch(directory: string, before: Version, after: Version): Promise<Buffer> {
    const blobs = [before.blob, after.blob]
    return this.#in(directory, store => git(store, ['diff', '--text', ...blobs]), blobs)
  }

  /**
   * What was there after this work and was not kept: ignored, unreadable, too large or a submodule. A folder ends in
   * `/`. `gap` names the files that the work changed and that are too large.
   */
  async unseen(
    directory: string,
    pairs: readonly Pair[],
  ): Promise<{ paths: string[]; submodules: string[]; gap?: CheckpointGap }> {
    const [{ unseen, submodules }, tooLarge] = await this.#atOnce(directory, sidesOf(pairs), store =>
      Promise.all([notesOf(store, pairs.at(-1)!.after), tooLargeOver(store, pairs)]),
    )
    const detail = tooLarge.map(toText).join(', ')
    const limit = this.#limits.checkpointFileBytes
    const gap = detail ? { reason: 'file-too-large' as const, detail, limit } : undefined
    return { paths: unseen.map(toText), submodules: submodules.map(toText), gap }
  }

  /** What taking this work back would do. */
  previewUndo(directory: string, pairs: readonly Stretch[]): Promise<ReturnType<typeof describe>> {
    return this.#inspected(
      directory,
      async store => describe(await this.#survey(store, directory, pairs)),
      sidesOf(pairs),
    )
  }

  /** The pair to `restore` for these `paths`, which is absent if there is nothing to do, and the files left alone. */
  prepareUndo(
    directory: string,
    pairs: readonly Stretch[],
    digest: string,
    paths: string[],
  ): Promise<{ pair?: Pair; left: string[] }> {
    return this.#inspected(
      directory,
      async store => {
        const found = await this.#survey(store, directory, pairs)
        if (describe(found).digest !== digest) throw new Refusal('files-changed')
        const ticked = new Set(paths)
        const asked = found.reversals.filter(({ path, conflict }) => conflict !== 'blocked' && ticked.has(toText(path)))
        const chosen = new Set(withoutStranding(found.reversals, asked))
        const left = found.reversals.filter(reversal => !chosen.has(reversal))
        const pair = chosen.size > 0 ? await keepBothSides(store, rootOf(directory), [...chosen]) : undefined
        if (pair) this.#prepared.set(store, [pair.before, pair.after])
        return { pair, left: left.map(({ path }) => toText(path)) }
      },
      sidesOf(pairs),
    )
  }

  /** Takes the files of a prepared pair from `before` to `after`. It can be repeated. */
  restore(directory: string, pair: Pair): Promise<UndoOutcome> {
    const maxBytes = this.#limits.checkpointFileBytes
    async function ifWhole(store: string): Promise<UndoOutcome> {
      // No file may go while its copy is missing.
      if (!(await areWhole(store, sidesOf([pair])))) throw new Error('The checkpoints lack some of these files.')
      return restore(store, rootOf(directory), pair, maxBytes)
    }
    return this.#inspected(directory, ifWhole, sidesOf([pair]))
  }

  /** Mends the directory's store if it is damaged, and then tells the keeper. */
  async inspect(directory: string): Promise<void> {
    const wasDamaged = await this.#in(directory, async store => {
      const isDamaged = await this.#packs.inspect(store)
      if (isDamaged) await this.#startAnew(store, directory)
      return isDamaged
    })
    if (wasDamaged) await this.keeper.noteLosses(directory)
  }

  areWhole(directory: string, checkpoints: Checkpoint[]): Promise<boolean> {
    return this.#locked(directory, store => areWhole(store, checkpoints))
  }

  /** What is left of a pair after damage: the same object, a pair without the files that are lost, or nothing. */
  remainsOf(directory: string, pair: NeededPair): Promise<Pair | undefined> {
    return this.#locked(directory, store => remainsOf(store, pair))
  }

  /** About how much `prune` would free. */
  bytesBesides(directory: string, needed: Checkpoint[]): Promise<number> {
    return this.#in(directory, async store => {
      const kept = this.#keptIn(store, needed)
      if (kept.length === 0 || !existsSync(store)) return bytesIn(store)
      return (await bytesIn(packFolder(store))) - (await bytesOf(store, kept))
    })
  }

  bytesUsed(): Promise<number> {
    return bytesIn(this.#root)
  }

  async isCrowded(directory: string): Promise<boolean> {
    return (await namesIn(packFolder(this.#storeOf(directory)))).length > CROWDED_FILES
  }

  /** Drops all that a directory's store holds besides the `needed`, which are asked for when its turn has come. */
  prune(directory: string, needed: () => Checkpoint[]): Promise<void> {
    return this.#inspected(directory, async store => {
      // Also lets whoever got the last checkpoint write it down.
      if ((await namesIn(store)).length === 0) return
      const kept = this.#keptIn(store, needed())
      if (kept.length === 0) return this.#remove(store)
      this.#comparisons.clear()
      this.#packs.forget(store)
      await keepOnly(store, kept)
    })
  }

  /** Removes the stores of all other directories, unless a checkpoint has been taken there since DSH started. */
  async sweep(directories: string[]): Promise<void> {
    const needed = new Set(directories.map(directory => this.#storeOf(directory)))
    await this.#forEachStore(async store => {
      if (!needed.has(store) && !this.#takers.has(store)) await this.#remove(store)
    })
  }

  /** At start-up, for what a kill left half written. */
  removeLeftovers(): Promise<void> {
    return this.#forEachStore(removeLeftovers)
  }

  clear(): Promise<void> {
    return this.#forEachStore(store => this.#remove(store))
  }

  async #forEachStore(work: (store: string) => Promise<void>): Promise<void> {
    const stores = (await namesIn(this.#root)).map(name => join(this.#root, name))
    await Promise.all(stores.map(store => this.#locks.hold(store, () => work(store))))
  }

  #keptIn(store: string, needed: Checkpoint[]): Checkpoint[] {
    if (needed.length === 0 && !this.#room.awaitedBy.has(store)) return []
    return [needed, this.#takers.get(store)?.last ?? [], this.#prepared.get(store) ?? []].flat()
  }

  #remove(store: string): Promise<void> {
    this.#packs.forget(store)
    this.#takers.delete(store)
    this.#prepared.delete(store)
    this.#comparisons.clear()
    return rm(store, { recursive: true, force: true })
  }

  #survey(store: string, directory: string, pairs: readonly Stretch[]): Promise<Survey> {
    return survey(store, rootOf(directory), pairs, this.#limits.checkpointFileBytes)
  }

  #storeOf(directory: string): string {
    return join(this.#root, sha256(directory).slice(0, 32))
  }

  #locked<T>(directory: string, work: (store: string) => Promise<T>): Promise<T> {
    const store = this.#storeOf(directory)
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
   * Works in a store, and once more after mending it if the failure may be due to damage. If some of what the work
   * `reads` is lost for good, the keeper hears of that first, and the gap is `damaged`.
   */
  async #in<T>(directory: string, work: (store: string) => Promise<T>, reads: string[] = []): Promise<T> {
    try {
      return await this.#locked(directory, work)
    } catch (error) {
      if (!mayBeDamage(error) || !existsSync(this.#storeOf(directory))) throw error
      const wasDamaged = await this.#locked(directory, async store => {
        this.#packs.forget(store)
        await createStore(store)
        const isDamaged = (await this.#packs.inspect(store)) || !(await areWhole(store, reads))
        if (isDamaged) await this.#startAnew(store, directory)
        return isDamaged
      })
      if (wasDamaged) await this.keeper.noteLosses(directory)
    }
    return this.#locked(directory, work).catch(async (error: unknown) => {
      const isLost = mayBeDamage(error) && !(await this.areWhole(directory, reads))
      throw isLost ? new Unkept({ reason: 'damaged' }) : error
    })
  }

  /** Git may notice no damage, so whatever writes to a store, or from it to a project, has its packs checked first. */
  async #inspected<T>(directory: string, work: (store: string) => Promise<T>, reads?: string[]): Promise<T> {
    await this.inspect(directory)
    return this.#in(directory, work, reads)
  }

  /** Reads without waiting for a slow checkpoint, unless that fails. */
  #atOnce<T>(directory: string, reads: string[], work: (store: string) => Promise<T>): Promise<T> {
    return work(this.#storeOf(directory)).catch(() => this.#in(directory, work, reads))
  }

  /** Reads every file again. That also gives the older checkpoints back whatever lost content the project still has. */
  async #startAnew(store: string, directory: string): Promise<void> {
    this.#takers.delete(store)
    this.#comparisons.clear()
    // If this fails, the runs show what stays lost, and the next checkpoint says why it fails too.
    if (this.keeper.mayTake()) await Promise.allSettled([this.#take(store, directory, undefined, true)])
  }

  async #take(store: string, directory: string, since: Checkpoint | undefined, follows: boolean): Promise<Checkpoint> {
    const taker = await this.#takerOf(store, directory, follows)
    const { checkpointFiles: files, checkpointFileBytes: fileBytes } = this.#limits
    const reserve: Bounds['reserve'] = (bytes, unstored) => this.#reserve(store, bytes, unstored)
    return taker.take({ files, fileBytes, lenient: follows, reserve }, since)
  }

  /** The room that was made for another checkpoint meanwhile may do for this one too. */
  async #withRoom(directory: string, take: () => Promise<Checkpoint>): Promise<Checkpoint> {
    const store = this.#storeOf(directory)
    this.#room.awaitedBy.add(store)
    try {
      return await take()
    } catch (error) {
      if (!(error instanceof OverLimit)) throw error
      const wanted = error.excess + this.#limits.checkpointDiskBytes * HEADROOM
      await this.keeper.makeRoom({ needed: error.excess, wanted })
      return await take()
    } finally {
      this.#room.awaitedBy.delete(store)
    }
  }

  async #takerOf(store: string, directory: string, follows: boolean): Promise<Taker> {
    let known = this.#takers.get(store)
    if (!known || !existsSync(store)) {
      if (!follows && !repositoryAround(realpathSync.native(directory)))
        throw new Unkept({ reason: 'not-a-repository' })
      await createStore(store)
      known = new Taker(store, directory, realpathSync.native(this.#home))
    }
    return remember(this.#takers, store, known, REMEMBERED.takers)
  }

  async #reserve(store: string, atMost: number, unstored: () => Promise<number>): Promise<void> {
    await requireRoom(store, atMost)
    const limit = this.#limits.checkpointDiskBytes
    if (this.#bytesAtMost + atMost > limit) this.#bytesAtMost = await this.bytesUsed()
    const bytes = this.#bytesAtMost + atMost > limit ? await unstored() : atMost
    if (this.#bytesAtMost + bytes > limit) throw new OverLimit(limit, this.#bytesAtMost + bytes - limit)
    this.#bytesAtMost += bytes
  }
}
