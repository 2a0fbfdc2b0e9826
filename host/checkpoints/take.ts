/** Takes the checkpoints of one directory, one at a time. After the first, it reads only the files that have changed. */
import { constants, lstatSync, realpathSync } from 'node:fs'
import { readFile, readlink } from 'node:fs/promises'
import { setImmediate } from 'node:timers/promises'
import { remember } from '../remember.ts'
import { isDenied, isMissing } from './git.ts'
import { Lister, type Listing } from './listing.ts'
import { onDisk, type RawPath, toRaw } from './paths.ts'
import { statesOf } from './repository-state.ts'
import { missingAmong } from './space.ts'
import { sparseCommands, sparseListOf } from './sparse.ts'
import { isTooFresh, isUnchanged, SLICE, type Stamp, stampOf } from './stamps.ts'
import {
  addition,
  blobOf,
  type Checkpoint,
  gitMode,
  LINK,
  type Notes,
  removal,
  versionsIn,
  writeTree,
} from './trees.ts'
import { Unkept } from './unkept.ts'

export interface Bounds {
  files: number
  /** A larger file is left out. */
  fileBytes: number
  /** It does without a repository, instead of failing. */
  lenient: boolean
  /** Rejects unless the store has room for this much more. `unstored` reads the files, and gives a closer figure. */
  reserve(bytes: number, unstored: () => Promise<number>): Promise<void>
}

/** A small file that was too fresh when it was stored has `fresh`, so that it can be checked without git. */
type Stored = Stamp & { fresh?: { ctimeMs: number; blob: string } }

const READ_AHEAD = { files: 16, bytes: 1_048_576 }

/** Of how many checkpoints the paths stay in memory. */
const REMEMBERED_PATHS = 4

export const modeOf = ({ mode }: Stamp): number => ((mode & constants.S_IFMT) === constants.S_IFLNK ? LINK : mode)

/** A link's content is where it points. */
export function contentAt(file: string | Buffer, mode: number): Promise<Buffer> {
  if (mode === LINK) return readlink(file, 'buffer')
  return readFile(file, { flag: constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK })
}

function stampAt(file: string | Buffer): Stamp | 'denied' | undefined {
  try {
    const stats = lstatSync(file)
    return stats.isFile() || stats.isSymbolicLink() ? stats : undefined
  } catch (error) {
    if (isDenied(error)) return 'denied'
    if (isMissing(error)) return undefined
    throw error
  }
}

export class Taker {
  readonly #store: string
  readonly #directory: string
  readonly #lister: Lister
  #last: { checkpoint: Checkpoint; stamps: Map<RawPath, Stored>; unkept: string; sparse?: string } | undefined
  readonly #paths = new Map<Checkpoint, RawPath[]>()

  constructor(store: string, directory: string, home: string) {
    this.#store = store
    this.#directory = directory
    this.#lister = new Lister(store, home)
  }

  /** The next one is built on it. */
  get last(): Checkpoint | undefined {
    return this.#last?.checkpoint
  }

  /** How many files the last one holds. */
  get size(): number | undefined {
    return this.#last?.stamps.size
  }

  /** The files of `since` are held even if they are ignored by now, so that they do not look deleted. */
  async take(bounds: Bounds, since?: Checkpoint): Promise<Checkpoint> {
    const directory = realpathSync.native(this.#directory)
    const root = toRaw(directory)
    const startedAt = Date.now()
    const stamps = this.#last?.stamps ?? new Map<RawPath, Stored>()
    const also = await this.#pathsOf(since)
    // While git walks the folders, we look at the files that we know.
    const [listing, stale] = await Promise.all([
      this.#lister.list(directory, also, bounds.lenient),
      staleAmong(root, stamps, startedAt),
    ])
    if (listing.files.length > bounds.files) throw new Unkept({ reason: 'too-many-files', limit: bounds.files })

    const { changed, removed, tooLarge } = await differences(root, listing, stamps, stale, bounds.fileBytes)
    const sparseList = sparseListOf(listing.sparse)
    const sparse = sparseList.length > 0 ? blobOf(sparseList) : undefined
    const emptyFolders = listing.emptyFolders.length > 0 ? listing.emptyFolders.toSorted() : undefined
    const repositories = statesOf(root, listing.repositories)
    const leftOut = { ...tooLargeNotes(tooLarge), sparse, repositories, emptyFolders }
    const unkept = JSON.stringify([listing.unseen, listing.submodules, leftOut])
    if (this.#last?.unkept === unkept && changed.length + removed.length === 0) return this.#last.checkpoint
    await bounds.reserve(
      changed.reduce((sum, [, { size }]) => sum + size, 0),
      () => unstoredBytes(this.#store, root, changed),
    )

    const isSparseChanged = sparse !== this.#last?.sparse
    async function* commands(): AsyncGenerator<string | Buffer> {
      if (isSparseChanged) yield* sparseCommands(sparseList)
      for (const path of removed) stamps.delete(path)
      yield removed.map(removal).join('')
      for await (const [path, stamp, content] of contentsOf(root, changed)) {
        if (typeof content === 'string') {
          if (content === 'denied') listing.unseen.push(path)
          stamps.delete(path)
          yield removal(path)
          continue
        }
        const isCheckable = isTooFresh(stamp, startedAt) && content.length <= READ_AHEAD.bytes
        const fresh = isCheckable ? { ctimeMs: stamp.ctimeMs, blob: blobOf(content) } : undefined
        stamps.set(path, { ...stampOf(stamp, startedAt), fresh })
        yield `${addition(path, modeOf(stamp), 'inline')}data ${content.length}\n`
        yield content
      }
    }
    const base = this.last
    // The stamps change as the files are stored, so they are worth nothing if that fails.
    this.#last = undefined
    const checkpoint = await writeTree(this.#store, base, commands(), () => ({
      ...notesFrom(listing, stamps),
      ...leftOut,
    }))
    this.#last = { checkpoint, stamps, unkept, sparse }
    return checkpoint
  }

  async #pathsOf(checkpoint: Checkpoint | undefined): Promise<RawPath[]> {
    if (checkpoint === undefined) return []
    let paths = this.#paths.get(checkpoint)
    paths ??= [...(checkpoint === this.last ? this.#last!.stamps : await versionsIn(this.#store, checkpoint)).keys()]
    return remember(this.#paths, checkpoint, paths, REMEMBERED_PATHS)
  }
}

/** The files that may differ from what was stored. One that was too fresh, and is still the same, gets a new stamp. */
async function staleAmong(root: RawPath, stamps: Map<RawPath, Stored>, now: number): Promise<Set<RawPath>> {
  const stale = new Set<RawPath>()
  const doubtful: [RawPath, Stamp][] = []
  let count = 0
  for (const [path, known] of stamps) {
    if (count++ % SLICE === 0) await setImmediate()
    const stamp = stampAt(onDisk(root, path))
    if (typeof stamp !== 'object') stale.add(path)
    else if (known.fresh && isUnchanged({ ...known, ...known.fresh }, stamp)) doubtful.push([path, stamp])
    else if (!isUnchanged(known, stamp)) stale.add(path)
  }
  for await (const [path, stamp, content] of contentsOf(root, doubtful)) {
    if (typeof content === 'string' || blobOf(content) !== stamps.get(path)!.fresh!.blob) stale.add(path)
    else if (!isTooFresh(stamp, now)) stamps.set(path, stampOf(stamp, now))
  }
  return stale
}

/** What may not be read, or is too large, joins the listing's `unseen`. */
async function differences(
  root: RawPath,
  listing: Listing,
  stamps: Map<RawPath, Stamp>,
  stale: Set<RawPath>,
  maxBytes: number,
): Promise<{ changed: [RawPath, Stamp][]; removed: RawPath[]; tooLarge: [RawPath, Stamp][] }> {
  const tooLarge: [RawPath, Stamp][] = []
  const changed: [RawPath, Stamp][] = []
  const present = new Set(listing.files)
  for (const path of present) {
    if (stamps.has(path) && !stale.has(path)) continue
    const stamp = stampAt(onDisk(root, path))
    const isTooLarge = typeof stamp === 'object' && stamp.size > maxBytes
    if (isTooLarge) tooLarge.push([path, stamp])
    if (stamp === 'denied' || isTooLarge) listing.unseen.push(path)
    if (typeof stamp !== 'object' || isTooLarge) present.delete(path)
    else if (changed.push([path, stamp]) % SLICE === 0) await setImmediate()
  }
  const removed: RawPath[] = []
  for (const path of stamps.keys()) if (!present.has(path)) removed.push(path)
  // Git lists nothing in a folder that it may not enter.
  for (const path of removed) if (stampAt(onDisk(root, path)) === 'denied') listing.unseen.push(path)
  return { changed, removed, tooLarge }
}

type Content = [RawPath, Stamp, Buffer | 'denied' | 'gone']

async function* contentsOf(root: RawPath, files: [RawPath, Stamp][]): AsyncGenerator<Content> {
  async function read([path, stamp]: [RawPath, Stamp]): Promise<Content> {
    try {
      return [path, stamp, await contentAt(onDisk(root, path), modeOf(stamp))]
    } catch (error) {
      if (!isDenied(error) && !isMissing(error)) throw error
      return [path, stamp, isDenied(error) ? 'denied' : 'gone']
    }
  }
  for (let start = 0; start < files.length; start += READ_AHEAD.files) {
    const batch = files.slice(start, start + READ_AHEAD.files)
    if (batch.every(([, { size }]) => size <= READ_AHEAD.bytes)) yield* await Promise.all(batch.map(read))
    else for (const file of batch) yield read(file)
  }
}

/** After a restart every file counts as changed, though the store has nearly all of them. */
async function unstoredBytes(store: string, root: RawPath, files: [RawPath, Stamp][]): Promise<number> {
  const sizes = new Map<string, number>()
  for await (const [, , content] of contentsOf(root, files)) {
    if (typeof content !== 'string') sizes.set(blobOf(content), content.length)
  }
  return (await missingAmong(store, [...sizes.keys()])).reduce((sum, blob) => sum + sizes.get(blob)!, 0)
}

/** A file that is too large is never read, so its size and the time of its last write stand for its content. */
function tooLargeNotes(files: [RawPath, Stamp][]): Pick<Notes, 'tooLarge' | 'tooLargeStamps'> {
  if (files.length === 0) return {}
  return {
    tooLarge: files.map(([path]) => path),
    tooLargeStamps: files.map(([, { size, mtimeMs }]) => `${size} ${mtimeMs}`),
  }
}

function notesFrom({ unseen, submodules }: Listing, stamps: Map<RawPath, Stamp>): Notes {
  const modes: Notes['modes'] = []
  for (const [path, stamp] of stamps) if (modeOf(stamp) !== gitMode(modeOf(stamp))) modes.push([path, stamp.mode])
  return {
    modes: modes.sort(([a], [b]) => (a < b ? -1 : 1)),
    unseen,
    submodules,
  }
}
