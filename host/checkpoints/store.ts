/** The checkpoints of all directories, each directory's in a git store of its own in DSH's home. */
import { existsSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { type CheckpointGap, LIMITS, type UndoConsent, type UndoOutcome } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import { Locks } from '../locks.ts'
import { sha256 } from '../hash.ts'
import { changesOver, type FileChange, type Pair } from './compare.ts'
import { createStore, git, globalIgnoreFile } from './git.ts'
import { Heads } from './head.ts'
import { type RawPath, toRaw, toText } from './paths.ts'
import { repositoryAround } from './repository.ts'
import { restore } from './restore.ts'
import { bytesIn, keepOnly, namesIn, packFolder, removeLeftovers, requireRoom } from './space.ts'
import { describe, keepBothSides, type Stretch, type Survey, survey } from './survey.ts'
import { Taker } from './take.ts'
import { type Checkpoint, notesOf, type Version } from './trees.ts'
import { Unkept } from './unkept.ts'

type Limits = Record<'checkpointFiles' | 'checkpointFileBytes' | 'checkpointDiskBytes', number>

/** How many directories' file times, and how many comparisons, stay in memory. */
const REMEMBERED = { takers: 4, comparisons: 100 }

/** Each write adds a pack and its index, and git opens them all. */
const CROWDED_FILES = 400

const rootOf = (directory: string): RawPath => toRaw(realpathSync.native(directory))

/** Marks it as the latest used, and forgets the oldest beyond `most`. */
function remember<T>(map: Map<string, T>, key: string, value: T, most: number): T {
  map.delete(key)
  map.set(key, value)
  if (map.size > most) map.delete(map.keys().next().value!)
  return value
}

export class Checkpoints {
  readonly heads: Heads
  readonly #home: string
  readonly #root: string
  readonly #limits: Limits
  readonly #locks = new Locks()
  readonly #takers = new Map<string, { taker: Taker; globalIgnore: string }>()
  readonly #comparisons = new Map<string, FileChange[]>()
  /** By store, the last undo that was prepared. Its run names it only a moment later. */
  readonly #prepared = new Map<string, Checkpoint[]>()
  /** No less than the space used. */
  #bytesAtMost = Infinity

  constructor(home: string, limits: Limits = LIMITS) {
    this.heads = new Heads(home)
    this.#home = home
    this.#root = join(home, 'great-plan', 'checkpoints')
    this.#limits = limits
  }

  /**
   * Rejects with `Unkept` if there is a reason that the user should hear. The files of `since` are held even if they
   * are ignored by now. An earlier checkpoint is worth more with a later one to compare it to, so one that `follows`
   * another is taken even beside a file that is too large, or after the repository has gone.
   */
  take(directory: string, since?: Checkpoint, follows: boolean = since !== undefined): Promise<Checkpoint> {
    return this.#in(directory, async store => {
      const { taker, globalIgnore } = await this.#takerOf(store, directory, follows)
      const { checkpointFiles: files, checkpointFileBytes: fileBytes } = this.#limits
      const reserve = (bytes: number): Promise<void> => this.#reserve(store, bytes)
      return taker.take(globalIgnore, { files, fileBytes, lenient: follows, reserve }, since)
    })
  }

  /** How many files the directory's last checkpoint holds, if that is still in memory. */
  sizeOf(directory: string): number | undefined {
    return this.#takers.get(this.#storeOf(directory))?.taker.size
  }

  /** Takes the slow first one, unless that is done. */
  async prepare(directory: string): Promise<void> {
    if (!this.#takers.has(this.#storeOf(directory))) await this.take(directory)
  }

  /** What these stretches of work changed between them, and nothing that happened in between. Oldest first. */
  async compare(directory: string, pairs: readonly Pair[]): Promise<FileChange[]> {
    const key = directory + pairs.map(({ before, after }) => before + after).join()
    const changes = this.#comparisons.get(key) ?? (await this.#in(directory, store => changesOver(store, pairs)))
    return remember(this.#comparisons, key, changes, REMEMBERED.comparisons)
  }

  /** One side of a `FileChange`. `content` is null if it is larger than `maxBytes`. A link's is where it points. */
  async read(
    directory: string,
    { blob }: Version,
    maxBytes: number,
  ): Promise<{ bytes: number; content: Buffer | null }> {
    const store = this.#storeOf(directory)
    const bytes = Number(await git(store, ['cat-file', '-s', blob]))
    return { bytes, content: bytes > maxBytes ? null : await git(store, ['cat-file', 'blob', blob]) }
  }

  /** Both sides of a `FileChange`, as a unified diff. */
  patch(directory: string, before: Version, after: Version): Promise<Buffer> {
    return this.#in(directory, store => git(store, ['diff', '--text', before.blob, after.blob]))
  }

  /**
   * What was there and was not kept: ignored, unreadable, too large or a submodule. A folder ends in `/`. `gap` names a
   * file that was too large.
   */
  async unseen(
    directory: string,
    checkpoint: Checkpoint,
  ): Promise<{ paths: string[]; submodules: string[]; gap?: CheckpointGap }> {
    const { unseen, submodules, tooLarge } = await notesOf(this.#storeOf(directory), checkpoint)
    const limit = this.#limits.checkpointFileBytes
    const gap = tooLarge && { reason: 'file-too-large' as const, detail: toText(tooLarge[0]!), limit }
    return { paths: unseen.map(toText), submodules: submodules.map(toText), gap }
  }

  /** What taking this work back would do. */
  previewUndo(directory: string, pairs: readonly Stretch[]): Promise<ReturnType<typeof describe>> {
    return this.#in(directory, async store => describe(await this.#survey(store, directory, pairs)))
  }

  /** The pair to `restore`, which is absent if there is nothing to do, and the files that it leaves alone. */
  prepareUndo(
    directory: string,
    pairs: readonly Stretch[],
    { digest, overwrite }: UndoConsent,
  ): Promise<{ pair?: Pair; left: string[] }> {
    return this.#in(directory, async store => {
      const found = await this.#survey(store, directory, pairs)
      if (describe(found).digest !== digest) throw new Refusal('files-changed')
      const allowed = new Set(overwrite)
      const { chosen, left = [] } = Object.groupBy(found.reversals, ({ path, conflict }) =>
        !conflict || (conflict !== 'blocked' && allowed.has(toText(path))) ? 'chosen' : 'left',
      )
      const pair = chosen && (await keepBothSides(store, rootOf(directory), chosen))
      if (pair) this.#prepared.set(store, [pair.before, pair.after])
      return { pair, left: left.map(({ path }) => toText(path)) }
    })
  }

  /** Takes the files of a prepared pair from `before` to `after`. It can be repeated. */
  restore(directory: string, pair: Pair): Promise<UndoOutcome> {
    return this.#in(directory, store => restore(store, rootOf(directory), pair, this.#limits.checkpointFileBytes))
  }

  bytesUsed(): Promise<number> {
    return bytesIn(this.#root)
  }

  async isCrowded(directory: string): Promise<boolean> {
    return (await namesIn(packFolder(this.#storeOf(directory)))).length > CROWDED_FILES
  }

  /** Drops all that a directory's store holds besides the `needed`, which are asked for when its turn has come. */
  prune(directory: string, needed: () => Checkpoint[]): Promise<void> {
    return this.#in(directory, async store => {
      // Also lets whoever got the last checkpoint write it down.
      if ((await namesIn(store)).length === 0) return
      const kept = needed()
      if (kept.length === 0) return this.#remove(store)
      const last = this.#takers.get(store)?.taker.last
      this.#comparisons.clear()
      await keepOnly(store, [kept, last ?? [], this.#prepared.get(store) ?? []].flat())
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

  #remove(store: string): Promise<void> {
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

  #in<T>(directory: string, work: (store: string) => Promise<T>): Promise<T> {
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

  async #takerOf(store: string, directory: string, follows: boolean): Promise<{ taker: Taker; globalIgnore: string }> {
    let known = this.#takers.get(store)
    if (!known || !existsSync(store)) {
      if (!follows && !repositoryAround(realpathSync.native(directory)))
        throw new Unkept({ reason: 'not-a-repository' })
      await createStore(store)
      const taker = new Taker(store, directory, realpathSync.native(this.#home))
      known = { taker, globalIgnore: await globalIgnoreFile(store) }
    }
    return remember(this.#takers, store, known, REMEMBERED.takers)
  }

  async #reserve(store: string, bytes: number): Promise<void> {
    await requireRoom(store, bytes)
    const limit = this.#limits.checkpointDiskBytes
    if (this.#bytesAtMost + bytes > limit) this.#bytesAtMost = await this.bytesUsed()
    if (this.#bytesAtMost + bytes > limit) throw new Unkept({ reason: 'disk-limit', limit })
    this.#bytesAtMost += bytes
  }
}
