/** Works out what taking some work back would do to the files as they are now. It changes none of them. */
import type { UndoFile } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import { digestOf } from '../plan/hash.ts'
import { editsOver, type Pair } from './compare.ts'
import { Folders } from './folders.ts'
import { foldersOf, onDisk, type RawPath, toText } from './paths.ts'
import { blobOf, UNKEEPABLE, versionAt } from './present.ts'
import { contentAt } from './take.ts'
import { addition, isSameVersion, type Version, writeTree, writeVersions } from './trees.ts'

/** A version is absent where there is to be, or is, no file. */
export interface Reversal {
  path: RawPath
  now?: Version
  wanted?: Version
  conflict: UndoFile['conflict']
}

/** Sorted by path, without the files that are as they were already. */
export async function survey(
  store: string,
  root: RawPath,
  pairs: readonly Pair[],
  maxBytes: number,
): Promise<Reversal[]> {
  const folders = new Folders(root)
  const reversals: Reversal[] = []
  for (const [path, { before, after, interleaved }] of await editsOver(store, pairs)) {
    const now = await versionAt(folders, path, maxBytes)
    if (isSameVersion(now, before)) continue
    const changed = interleaved || !isSameVersion(now, after) ? 'changed' : null
    reversals.push({ path, now, wanted: before, conflict: now === UNKEEPABLE ? 'blocked' : changed })
  }

  const deleted = new Set(reversals.filter(({ wanted, conflict }) => !wanted && !conflict).map(({ path }) => path))
  const restored = new Set(reversals.filter(({ wanted }) => wanted).map(({ path }) => path))
  const staysFile = (path: RawPath): boolean =>
    restored.has(path) || (folders.entryAt(path)?.isDirectory() === false && !deleted.has(path))
  const staysFolder = (path: RawPath): boolean =>
    folders.entryAt(path)?.isDirectory() === true && !folders.filesIn(path).every(file => deleted.has(file))
  for (const reversal of reversals) {
    const { path, wanted, conflict } = reversal
    if (!wanted || conflict === 'blocked') continue
    if (foldersOf(path).some(staysFile) || staysFolder(path)) reversal.conflict = 'blocked'
  }
  return reversals.sort((a, b) => (a.path < b.path ? -1 : 1))
}

/** The digest covers each file's content, so that consent to overwrite one holds only for what the user could see. */
export function describe(reversals: Reversal[]): { files: UndoFile[]; digest: string } {
  return {
    files: reversals.map(({ path, wanted, conflict }) => ({
      path: toText(path),
      action: wanted ? 'restore' : 'delete',
      conflict,
    })),
    digest: digestOf(reversals),
  }
}

/** Stores these files as they are and as they are to be. Either way can then be gone, also after a crash. */
export async function keepBothSides(store: string, root: RawPath, reversals: Reversal[]): Promise<Pair> {
  async function* changedSince(): AsyncGenerator<string | Buffer> {
    for (const { path, now, conflict } of reversals) {
      if (!now || !conflict) continue
      const content = await contentAt(onDisk(root, path), now.mode)
      if (blobOf(content) !== now.blob) throw new Refusal('files-changed')
      yield `${addition(now.blob, now.mode, 'inline')}data ${content.length}\n`
      yield content
    }
  }
  const sideOf = (side: 'now' | 'wanted'): Promise<string> =>
    writeVersions(
      store,
      reversals.map(reversal => [reversal.path, reversal[side]]),
    )
  // The store has the content of all the others.
  if (reversals.some(({ conflict }) => conflict)) await writeTree(store, undefined, changedSince())
  return { before: await sideOf('now'), after: await sideOf('wanted') }
}
