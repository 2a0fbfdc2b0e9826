/** The user's index. We work on a copy, and put that in its place only while it is as we found it. */
import { closeSync, openSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { RawPath } from '../checkpoints/paths.ts'
import { contentOf } from '../checkpoints/repository.ts'
import { Refusal } from '../contract/refusal.ts'
import { listOf, rowsOf, updateIndex, type Updates } from './entries.ts'
import type { UsersGit } from './git.ts'
import { indexLockOf } from './standing.ts'
import type { Period } from './work.ts'

export interface IndexFile {
  /** Empty where there is no index yet. */
  content: Buffer
  /** In whole seconds. Git reads a file again if it is no older than the index, so a copy must not seem newer. */
  modified: number
}

/** These are the marks that `ls-files -v` shows, and the options that set them. */
const MARKS = { '--assume-unchanged': /[a-z]/, '--skip-worktree': /s/i }

const pathOf = ({ repository }: UsersGit): string => join(repository.gitDirectory, 'index')

function fileAt(path: string): IndexFile {
  const modified = Math.floor((statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) / 1000)
  return { content: contentOf(path), modified }
}

export const readIndex = (git: UsersGit): IndexFile => fileAt(pathOf(git))

/** Returns the copy's path. */
export function copyOf(git: UsersGit, { content, modified }: IndexFile): string {
  const copy = git.newIndex()
  if (content.length === 0) return copy
  writeFileSync(copy, content, { flag: 'wx' })
  utimesSync(copy, modified, modified)
  return copy
}

/**
 * An entry keeps the time at which its content was written. One that has none, or none that we can read, is not listed.
 * A file's clock can lag ours, but allowing for that would take what the user wrote just before for the run's.
 */
export async function writtenDuring(git: UsersGit, index: string, periods: Period[]): Promise<RawPath[]> {
  const listed = (await git.run(['ls-files', '--debug', '-z'], { index })).toString('latin1')
  const rows = listed.matchAll(/([^\0]+)\0 {2}ctime: .*\n {2}mtime: (\d+):(\d+)\n(?:.*\n){2} {2}size: .*\n/gy)
  return [...rows].flatMap(([, path, seconds, nanoseconds]) => {
    const time = Number(seconds) * 1000 + Math.floor(Number(nanoseconds) / 1e6)
    return periods.some(({ from, to }) => from < time && time <= to) ? path! : []
  })
}

/** All other entries stay as they are, and these keep their marks. */
async function updated(git: UsersGit, file: IndexFile, updates: Updates): Promise<IndexFile> {
  const index = copyOf(git, file)
  const rows = rowsOf(await git.run(['ls-files', '--stage', '-v', '-z'], { index }))
  await updateIndex(git, updates, { index })
  // This only saves the next git command some reading, so it may fail.
  await git.attempt(['update-index', '-q', '--ignore-submodules', '--refresh'], { index })
  for (const [option, mark] of Object.entries(MARKS)) {
    const marked = rows.filter(([path, [tag]]) => updates.get(path) && mark.test(tag!)).map(([path]) => path)
    if (marked.length > 0) await git.run(['update-index', option, '-z', '--stdin'], { index, input: listOf(marked) })
  }
  return fileAt(index)
}

export interface Replacement {
  found: IndexFile
  next: IndexFile
}

/**
 * The updates were worked out for the `earlier` index. An editor's `git status` may have rewritten that since, as while
 * a passphrase was typed, so only its entries have to be the same.
 */
export async function replacementFor(git: UsersGit, earlier: IndexFile, updates: Updates): Promise<Replacement> {
  const found = readIndex(git)
  const listed = (file: IndexFile): Promise<Buffer> =>
    git.run(['ls-files', '--stage', '-z'], { index: copyOf(git, file) })
  const isSame = found.content.equals(earlier.content) || (await listed(found)).equals(await listed(earlier))
  if (!isSame) throw new Refusal('commits-changed')
  return { found, next: await updated(git, found, updates) }
}

function lock(path: string): number {
  try {
    return openSync(path, 'wx')
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'EEXIST' ? new Refusal('index-locked', { detail: path }) : error
  }
}

/**
 * Takes git's own lock, and returns false if the index is no longer `expected`. Nothing is awaited meanwhile, so a
 * crash is most unlikely to leave the lock behind.
 */
export function replaceIndex(git: UsersGit, expected: IndexFile, next: IndexFile): boolean {
  const [path, lockPath] = [pathOf(git), indexLockOf(git)]
  const descriptor = lock(lockPath)
  let isLocked = true
  try {
    try {
      writeFileSync(descriptor, next.content, { flush: true })
    } finally {
      closeSync(descriptor)
    }
    if (!contentOf(path).equals(expected.content)) return false
    if (next.content.length === 0) {
      rmSync(path, { force: true })
      return true
    }
    utimesSync(lockPath, next.modified, next.modified)
    renameSync(lockPath, path)
    isLocked = false
    return true
  } finally {
    if (isLocked) rmSync(lockPath)
  }
}
