/** Files as git has them in a tree or an index. Paths start at the repository's top. */
import { fieldsOf } from '../checkpoints/git.ts'
import { foldersOf, type RawPath } from '../checkpoints/paths.ts'
import type { Call, UsersGit } from './git.ts'

/** An entry is a mode and an object's id, with a space between them. */
export type Entry = string
export type Entries = Map<RawPath, Entry>

/** A path without an entry is removed. */
export type Updates = Map<RawPath, Entry | undefined>

export const modeIn = (entry: Entry): string => entry.slice(0, 6)
export const idIn = (entry: Entry): string => entry.slice(7)

export const isGitlink = (entry: Entry | undefined): boolean => entry !== undefined && modeIn(entry) === '160000'

/** Returns the paths that a file of this name would have in each folder that holds `path`. */
export const above = (path: RawPath, name: string): RawPath[] => [
  name,
  ...foldersOf(path).map(folder => `${folder}/${name}`),
]

/** Returns a test for the entries that bear on these paths: their own, their attributes, and what is in their way. */
export function bearingOn(paths: Set<RawPath>): (path: RawPath) => boolean {
  const near = new Set([...paths].flatMap(path => [path, ...foldersOf(path), ...above(path, '.gitattributes')]))
  return path => near.has(path) || foldersOf(path).some(folder => paths.has(folder))
}

/** Splits each `<words>\t<path>` of a listing. */
export function rowsOf(listed: Buffer): [RawPath, string[]][] {
  return fieldsOf(listed).map(row => [row.slice(row.indexOf('\t') + 1), row.slice(0, row.indexOf('\t')).split(' ')])
}

export async function entriesOfCommit(
  git: UsersGit,
  commit: string | null,
  isWanted: (path: RawPath) => boolean,
): Promise<Entries> {
  const rows = commit === null ? [] : rowsOf(await git.run(['ls-tree', '-r', '-z', '--full-tree', commit]))
  return new Map(rows.filter(([path]) => isWanted(path)).map(([path, [mode, , id]]) => [path, `${mode} ${id}`]))
}

export async function entriesOfIndex(git: UsersGit, call: Call): Promise<Entries> {
  const rows = rowsOf(await git.run(['ls-files', '--stage', '-z'], call))
  return new Map(rows.map(([path, [mode, id]]) => [path, `${mode} ${id}`]))
}

/** As git reads paths with `-z --stdin`. */
export const listOf = (paths: RawPath[]): Buffer => Buffer.from(paths.map(path => `${path}\0`).join(''), 'latin1')

export async function updateIndex(git: UsersGit, updates: Updates, call: Call): Promise<void> {
  const { removed = [], added = [] } = Object.groupBy(updates, ([, entry]) => (entry ? 'added' : 'removed'))
  const rows = [...removed, ...added].map(([path, entry]) => `${entry ?? `0 ${git.nullId}`}\t${path}`)
  await git.run(['update-index', '-z', '--index-info'], { ...call, input: listOf(rows) })
}

export function applyUpdates(entries: Entries, updates: Updates): void {
  for (const [path, entry] of updates) {
    if (entry) entries.set(path, entry)
    else entries.delete(path)
  }
}

/** Returns the updates that turn `from` into `to`. */
export function difference(from: Entries, to: Entries): Updates {
  const paths = [...new Set([...from.keys(), ...to.keys()])].sort()
  return new Map(paths.filter(path => from.get(path) !== to.get(path)).map(path => [path, to.get(path)]))
}
