/** Takes work back in three steps: a preview, a pair that keeps both sides, and the writing of the files. */
import { realpathSync } from 'node:fs'
import type { UndoOutcome } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import type { Access } from './access.ts'
import { type Pair, sidesOf } from './compare.ts'
import { emptyWithoutWork } from './empty-folders.ts'
import { withoutStranding } from './inner-repositories.ts'
import { areWhole } from './losses.ts'
import { type RawPath, toRaw, toText } from './paths.ts'
import { restore } from './restore.ts'
import type { Stretch } from './reversal.ts'
import { describe, keepBothSides, survey } from './survey.ts'
import type { Checkpoint } from './trees.ts'

const rootOf = (directory: string): RawPath => toRaw(realpathSync.native(directory))

export class Undoer {
  readonly #access: Access
  readonly #maxBytes: number
  readonly #prepared = new Map<string, Checkpoint[]>()

  /** A file of more than `maxBytes` cannot be kept, so it is left alone. */
  constructor(access: Access, maxBytes: number) {
    this.#access = access
    this.#maxBytes = maxBytes
  }

  /** What taking this work back would do. */
  preview(directory: string, pairs: readonly Stretch[]): Promise<ReturnType<typeof describe>> {
    return this.#access.inspected(directory, sidesOf(pairs), async store =>
      describe(await survey(store, rootOf(directory), pairs, this.#maxBytes)),
    )
  }

  /** The pair to `restore` for these `paths`, which is absent if there is nothing to do, and the files left alone. */
  prepare(
    directory: string,
    pairs: readonly Stretch[],
    digest: string,
    paths: string[],
  ): Promise<{ pair?: Pair; left: string[] }> {
    return this.#access.inspected(directory, sidesOf(pairs), async store => {
      const found = await survey(store, rootOf(directory), pairs, this.#maxBytes)
      if (describe(found).digest !== digest) throw new Refusal('files-changed')
      const ticked = new Set(paths)
      const asked = found.reversals.filter(({ path, conflict }) => conflict !== 'blocked' && ticked.has(toText(path)))
      const chosen = new Set(withoutStranding(found.reversals, asked))
      const left = found.reversals.filter(reversal => !chosen.has(reversal))
      const emptyFolders = await emptyWithoutWork(store, pairs)
      const pair =
        chosen.size > 0 ? await keepBothSides(store, rootOf(directory), [...chosen], emptyFolders) : undefined
      if (pair) this.#prepared.set(store, [pair.before, pair.after])
      return { pair, left: left.map(({ path }) => toText(path)) }
    })
  }

  /** Takes the files of a prepared pair from `before` to `after`. It can be repeated. */
  restore(directory: string, pair: Pair): Promise<UndoOutcome> {
    const maxBytes = this.#maxBytes
    async function ifWhole(store: string): Promise<UndoOutcome> {
      // No file may go while its copy is missing.
      if (!(await areWhole(store, sidesOf([pair])))) throw new Error('The checkpoints lack some of these files.')
      return restore(store, rootOf(directory), pair, maxBytes)
    }
    return this.#access.inspected(directory, sidesOf([pair]), ifWhole)
  }

  /** Returns the sides of the last undo that was prepared in a store. Its run names them only a moment later. */
  preparedIn(store: string): Checkpoint[] {
    return this.#prepared.get(store) ?? []
  }

  forget(store: string): void {
    this.#prepared.delete(store)
  }
}
