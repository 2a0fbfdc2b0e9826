/** Tells what a directory's checkpoints hold, and how they differ. It never looks at the directory itself. */
import type { CheckpointGap } from '../contract.ts'
import { sha256 } from '../hash.ts'
import { remember } from '../remember.ts'
import type { Access } from './access.ts'
import { between } from './between.ts'
import { changesOver, type Edits, editsOf, type FileChange, type Pair, sidesOf } from './compare.ts'
import { git } from './git.ts'
import { vanishedOver } from './only-copies.ts'
import { type RawPath, toRaw, toText } from './paths.ts'
import { tooLargeOver } from './too-large.ts'
import { blobsIn, type Checkpoint, FILES, notesOf, type Version, versionsIn } from './trees.ts'

/** This many answers of each kind stay in memory. */
const REMEMBERED = 100

const keyOf = (directory: string, pairs: readonly Pair[]): string =>
  directory + pairs.map(({ before, after }) => before + after).join()

export class Reader {
  readonly #access: Access
  readonly #maxBytes: number
  readonly #comparisons = new Map<string, FileChange[]>()
  readonly #fingerprints = new Map<Checkpoint, string>()
  readonly #vanished = new Map<string, RawPath[]>()

  /** No checkpoint holds a file of more than `maxBytes`. */
  constructor(access: Access, maxBytes: number) {
    this.#access = access
    this.#maxBytes = maxBytes
  }

  /** What these stretches of work changed between them, and nothing that happened in between. Oldest first. */
  async compare(directory: string, pairs: readonly Pair[]): Promise<FileChange[]> {
    const key = keyOf(directory, pairs)
    const changes =
      this.#comparisons.get(key) ??
      (await this.#access.inspected(directory, sidesOf(pairs), store => changesOver(store, pairs)))
    return remember(this.#comparisons, key, changes, REMEMBERED)
  }

  /** It is the same for the same files, whatever is ignored beside them. */
  async fingerprintOf(directory: string, checkpoint: Checkpoint): Promise<string> {
    async function list(store: string): Promise<string> {
      const files = git(store, ['ls-tree', checkpoint, FILES.slice(0, -1)])
      const [tree, { tooLargeStamps = [] }] = await Promise.all([files, notesOf(store, checkpoint)])
      return [tree, ...tooLargeStamps].join('')
    }
    const known = this.#fingerprints.get(checkpoint) ?? sha256(await this.#access.in(directory, [checkpoint], list))
    return remember(this.#fingerprints, checkpoint, known, REMEMBERED)
  }

  /** Every file of a checkpoint, by its path. */
  async filesIn(directory: string, checkpoint: Checkpoint): Promise<Map<string, Version>> {
    const versions = await this.#access.in(directory, [checkpoint], store => versionsIn(store, checkpoint))
    return new Map([...versions].map(([path, version]) => [toText(path), version]))
  }

  /** The files that differ between two checkpoints. */
  edits(directory: string, pair: Pair): Promise<Edits> {
    return this.#access.in(directory, sidesOf([pair]), store => editsOf(store, pair))
  }

  /** The paths of those. */
  async edited(directory: string, pair: Pair): Promise<string[]> {
    return [...(await this.edits(directory, pair)).keys()].map(toText)
  }

  /** The ignored files and folders that these stretches of work removed. */
  async vanished(directory: string, pairs: readonly Pair[]): Promise<string[]> {
    const key = keyOf(directory, pairs)
    const paths =
      this.#vanished.get(key) ?? (await this.#access.in(directory, sidesOf(pairs), store => vanishedOver(store, pairs)))
    return remember(this.#vanished, key, paths, REMEMBERED).map(toText)
  }

  /** The pair's `before`, with only these paths as they are `after`. */
  between(directory: string, pair: Pair, paths: string[]): Promise<Checkpoint> {
    return this.#access.in(directory, sidesOf([pair]), store => between(store, pair, new Set(paths.map(toRaw))))
  }

  /** One side of a `FileChange`. `content` is null if it is larger than `maxBytes`. A link's is where it points. */
  async read(
    directory: string,
    { blob }: Version,
    maxBytes: number,
  ): Promise<{ bytes: number; content: Buffer | null }> {
    return this.#access.atOnce(directory, [blob], async store => {
      const bytes = Number(await git(store, ['cat-file', '-s', blob]))
      return { bytes, content: bytes > maxBytes ? null : await git(store, ['cat-file', 'blob', blob]) }
    })
  }

  /** The content of each of these blobs, in order, with one in memory at a time. */
  contents(directory: string, blobs: string[]): AsyncIterable<Buffer> {
    return blobsIn(this.#access.storeOf(directory), blobs)
  }

  /** Both sides of a `FileChange`, as a unified diff. */
  patch(directory: string, before: Version, after: Version): Promise<Buffer> {
    const blobs = [before.blob, after.blob]
    return this.#access.inspected(directory, blobs, store => git(store, ['diff', '--text', ...blobs]))
  }

  /**
   * What was there after this work and was not kept: ignored, unreadable, too large or a submodule. A folder ends in
   * `/`. `gap` names the files that the work changed and that are too large.
   */
  async unseen(
    directory: string,
    pairs: readonly Pair[],
  ): Promise<{ paths: string[]; submodules: string[]; gap?: CheckpointGap }> {
    const [{ unseen, submodules }, tooLarge] = await this.#access.atOnce(directory, sidesOf(pairs), store =>
      Promise.all([notesOf(store, pairs.at(-1)!.after), tooLargeOver(store, pairs)]),
    )
    const detail = tooLarge.map(toText).join(', ')
    const limit = this.#maxBytes
    const gap = detail ? { reason: 'file-too-large' as const, detail, limit } : undefined
    return { paths: unseen.map(toText), submodules: submodules.map(toText), gap }
  }

  /** A comparison names contents, which a store that has shrunk may lack. */
  forgetComparisons(): void {
    this.#comparisons.clear()
  }
}
