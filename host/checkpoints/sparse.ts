/**
 * The tracked files that a sparse checkout keeps out of view. They can be many more than those in view, so a checkpoint
 * has them beside its notes, where they are written only when they change.
 */
import { borrow } from './borrow.ts'
import { fieldsOf, git } from './git.ts'
import type { RawPath } from './paths.ts'
import type { Repository } from './repository.ts'
import type { Notes } from './trees.ts'

/** Paths from the repository's top. Git expands the folders that a sparse index has in place of their files. */
export async function outOfViewIn(home: string, repository: Repository): Promise<RawPath[]> {
  const lines = fieldsOf(await borrow(home, repository, 'index', git => git(['ls-files', '-t', '-z'])))
  return lines.filter(line => line.startsWith('S')).map(line => line.slice(2))
}

export const sparseListOf = (paths: RawPath[]): Buffer => Buffer.from(paths.map(path => `${path}\0`).join(''), 'latin1')

/** The commands of git-fast-import(1) that put this list into a checkpoint. */
export const sparseCommands = (list: Buffer): (string | Buffer)[] =>
  list.length === 0 ? ['D sparse\n'] : [`M 100644 inline sparse\ndata ${list.length}\n`, list]

async function outOfViewAt(store: string, { sparse }: Notes): Promise<Set<RawPath>> {
  return new Set(sparse ? fieldsOf(await git(store, ['cat-file', 'blob', sparse])) : [])
}

/** The files that a sparse checkout brought into view between two checkpoints, and those that it took out of view. */
export async function viewChanges(
  store: string,
  was: Notes,
  is: Notes,
): Promise<Record<'come' | 'gone', Set<RawPath>>> {
  if (was.sparse === is.sparse) return { come: new Set(), gone: new Set() }
  const [old, now] = await Promise.all([outOfViewAt(store, was), outOfViewAt(store, is)])
  return {
    come: new Set([...old].filter(path => !now.has(path))),
    gone: new Set([...now].filter(path => !old.has(path))),
  }
}
