/** Takes the checkpoints of one directory, one at a time. After the first, it reads only the files that have changed. */
import { constants, lstatSync, realpathSync, type Stats } from 'node:fs'
import { readFile, readlink } from 'node:fs/promises'
import { setImmediate } from 'node:timers/promises'
import { isDenied, isMissing } from './git.ts'
import { Lister, type Listing } from './listing.ts'
import { onDisk, type RawPath, toRaw, toText } from './paths.ts'
import { missingAmong } from './space.ts'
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
  fileBytes: number
  /** It leaves out a file that is too large, and does without a repository, instead of failing. */
  lenient: boolean
  /** Rejects unless the store has room for this much more. `unstored` reads the files, and gives a closer figure. */
  reserve(bytes: number, unstored: () => Promise<number>): Promise<void>
}

type Stamp = Pick<Stats, 'mode' | 'size' | 'ino' | 'mtimeMs' | 'ctimeMs'>

/** How many files are looked at before DSH gets a turn. One `lstatSync` costs a tenth of an `lstat`. */
const SLICE = 1000
const READ_AHEAD = { files: 16, bytes: 1_048_576 }

const isUnchanged = (a: Stamp, b: Stamp): boolean =>
  a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino && a.mode === b.mode

/** A file system's clock ticks, so a write just after ours may leave the same times. */
const isTooFresh = ({ ctimeMs }: Stamp, now: number): boolean => now - ctimeMs < (ctimeMs % 1000 === 0 ? 2000 : 20)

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
  #last: { checkpoint: Checkpoint; stamps: Map<RawPath, Stamp>; unkept: string } | undefined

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
  async take(globalIgnore: string, bounds: Bounds, since?: Checkpoint): Promise<Checkpoint> {
    const directory = realpathSync.native(this.#directory)
    const root = toRaw(directory)
    const startedAt = Date.now()
    const stamps = this.#last?.stamps ?? new Map<RawPath, Stamp>()
    const also = await this.#pathsOf(since)
    // While git walks the folders, we look at the files that we know.
    const [listing, stale] = await Promise.all([
      this.#lister.list(directory, globalIgnore, also, bounds.lenient),
      staleAmong(root, stamps),
    ])
    if (listing.files.length > bounds.files) throw new Unkept({ reason: 'too-many-files', limit: bounds.files })

    const { changed, removed, tooLarge } = await differences(root, listing, stamps, stale, bounds.fileBytes)
    if (tooLarge.length > 0 && !bounds.lenient) {
      throw new Unkept({ reason: 'file-too-large', detail: toText(tooLarge[0]!), limit: bounds.fileBytes })
    }
    const unkept = JSON.stringify([listing.unseen, listing.submodules, tooLarge])
    if (this.#last?.unkept === unkept && changed.length + removed.length === 0) return this.#last.checkpoint
    await bounds.reserve(
      changed.reduce((sum, [, { size }]) => sum + size, 0),
      () => unstoredBytes(this.#store, root, changed),
    )

    async function* commands(): AsyncGenerator<string | Buffer> {
      for (const path of removed) stamps.delete(path)
      yield removed.map(removal).join('')
      for await (const [path, stamp, content] of contentsOf(root, changed)) {
        if (typeof content === 'string') {
          if (content === 'denied') listing.unseen.push(path)
          stamps.delete(path)
          yield removal(path)
          continue
        }
        const { mode, size, ino, mtimeMs, ctimeMs } = stamp
        stamps.set(path, { mode, size, ino, mtimeMs, ctimeMs: isTooFresh(stamp, startedAt) ? NaN : ctimeMs })
        yield `${addition(path, modeOf(stamp), 'inline')}data ${content.length}\n`
        yield content
      }
    }
    const base = this.last
    // The stamps change as the files are stored, so they are worth nothing if that fails.
    this.#last = undefined
    const checkpoint = await writeTree(this.#store, base, commands(), () => notesFrom(listing, stamps, tooLarge))
    this.#last = { checkpoint, stamps, unkept }
    return checkpoint
  }

  async #pathsOf(checkpoint: Checkpoint | undefined): Promise<Iterable<RawPath>> {
    if (checkpoint === undefined) return []
    return (checkpoint === this.last ? this.#last!.stamps : await versionsIn(this.#store, checkpoint)).keys()
  }
}

async function staleAmong(root: RawPath, stamps: Map<RawPath, Stamp>): Promise<Set<RawPath>> {
  const stale = new Set<RawPath>()
  let count = 0
  for (const [path, known] of stamps) {
    if (count++ % SLICE === 0) await setImmediate()
    const stamp = stampAt(onDisk(root, path))
    if (typeof stamp !== 'object' || !isUnchanged(known, stamp)) stale.add(path)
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
): Promise<{ changed: [RawPath, Stamp][]; removed: RawPath[]; tooLarge: RawPath[] }> {
  const tooLarge: RawPath[] = []
  const changed: [RawPath, Stamp][] = []
  const present = new Set(listing.files)
  for (const path of present) {
    if (stamps.has(path) && !stale.has(path)) continue
    const stamp = stampAt(onDisk(root, path))
    const isTooLarge = typeof stamp === 'object' && stamp.size > maxBytes
    if (isTooLarge) tooLarge.push(path)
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

function notesFrom({ unseen, submodules }: Listing, stamps: Map<RawPath, Stamp>, tooLarge: RawPath[]): Notes {
  const modes: Notes['modes'] = []
  for (const [path, stamp] of stamps) if (modeOf(stamp) !== gitMode(modeOf(stamp))) modes.push([path, stamp.mode])
  return {
    modes: modes.sort(([a], [b]) => (a < b ? -1 : 1)),
    unseen,
    submodules,
    ...(tooLarge.length > 0 && { tooLarge }),
  }
}
