/**
 * What we need to know of a project's repository, read as plain files. Git itself would run what the repository's
 * configuration names, and an executor can write that.
 */
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { pathFrom, type RawPath } from './paths.ts'
import { isUnchanged, type Stamp, stampOf } from './stamps.ts'

export interface Repository {
  top: string
  gitDirectory: string
  /** What linked worktrees share. */
  commonDirectory: string
}

export interface Tracked {
  /** The index's, if there is one. */
  stamp?: Stamp
  files: RawPath[]
  gitlinks: Set<RawPath>
}

/** Empty unless it is a plain file. */
export function contentOf(file: string): Buffer {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : Buffer.alloc(0)
}

export function repositoryAt(top: string): Repository | undefined {
  const dotGit = join(top, '.git')
  const found = statSync(dotGit, { throwIfNoEntry: false })
  const named = found?.isDirectory() ? '.git' : /^gitdir: (.+)/.exec(contentOf(dotGit).toString())?.[1]
  if (named === undefined) return undefined
  const gitDirectory = resolve(top, named)
  if (!statSync(join(gitDirectory, 'HEAD'), { throwIfNoEntry: false })) return undefined
  const commonDirectory = resolve(gitDirectory, contentOf(join(gitDirectory, 'commondir')).toString().trim())
  return { top, gitDirectory, commonDirectory }
}

export function repositoryAround(directory: string): Repository | undefined {
  return (
    repositoryAt(directory) ?? (dirname(directory) === directory ? undefined : repositoryAround(dirname(directory)))
  )
}

/** Through any links. A directory that is gone has none. */
export function repositoryOf(directory: string): Repository | undefined {
  return existsSync(directory) ? repositoryAround(realpathSync.native(directory)) : undefined
}

/** What the repository's paths in this directory begin with. `directory` has no link in it. */
export const prefixIn = ({ top }: Repository, directory: string): RawPath =>
  directory === top ? '' : `${pathFrom(top, directory)}/`

export function hashOf({ commonDirectory }: Repository): 'sha1' | 'sha256' {
  return /^\s*objectformat\s*=\s*sha256/im.test(contentOf(join(commonDirectory, 'config')).toString())
    ? 'sha256'
    : 'sha1'
}

export const isReftable = ({ commonDirectory }: Repository): boolean =>
  existsSync(join(commonDirectory, 'reftable', 'tables.list'))

/** The index by its name, and the other half if it is split. */
export function indexFilesOf({ gitDirectory }: Repository): Record<string, Buffer> {
  const index = contentOf(join(gitDirectory, 'index'))
  if (index.length === 0) return {}
  const halves = readdirSync(gitDirectory).filter(name => {
    const id = /^sharedindex\.([\da-f]+)$/.exec(name)?.[1]
    return id !== undefined && index.includes(id, 0, 'hex')
  })
  return { index, ...Object.fromEntries(halves.map(name => [name, contentOf(join(gitDirectory, name))])) }
}

export function trackedIn(repository: Repository, known?: Tracked): Tracked {
  const { gitDirectory } = repository
  const file = join(gitDirectory, 'index')
  const stats = statSync(file, { throwIfNoEntry: false })
  if (stats && known?.stamp && isUnchanged(known.stamp, stats)) return known
  const stamp = stats && stampOf(stats, Date.now())
  const isSha256 = hashOf(repository) === 'sha256'
  const tracked: Tracked = { stamp, files: [], gitlinks: new Set() }
  const shared = readIndex(contentOf(file), isSha256 ? 32 : 20, tracked)
  if (shared) readIndex(contentOf(join(gitDirectory, `sharedindex.${shared}`)), isSha256 ? 32 : 20, tracked)
  return tracked
}

const ENTRY = { modeAt: 24, hashAt: 40, extendedFlag: 0x4000 }
const KIND = { folder: 0o04, gitlink: 0o16 }

/** See gitformat-index(5). Returns the name of the other half, if the index is split. */
function readIndex(index: Buffer, hashBytes: number, into: Tracked): string | undefined {
  if (index.length === 0) return undefined
  const isCompressed = index.readUInt32BE(4) === 4
  let at = 12
  let path = ''
  for (let left = index.readUInt32BE(8); left > 0; left--) {
    const start = at
    const kind = index.readUInt32BE(start + ENTRY.modeAt) >> 12
    at += ENTRY.hashAt + hashBytes
    at += index.readUInt16BE(at) & ENTRY.extendedFlag ? 4 : 2
    let dropped = path.length
    if (isCompressed) {
      dropped = index[at]! & 127
      while (index[at++]! & 128) dropped = ((dropped + 1) << 7) | (index[at]! & 127)
    }
    const end = index.indexOf(0, at)
    if (end < 0) throw new Error("The repository's index is damaged.")
    path = path.slice(0, path.length - dropped) + index.toString('latin1', at, end)
    at = isCompressed ? end + 1 : start + ((end - start + 8) & ~7)
    if (kind === KIND.gitlink) into.gitlinks.add(path)
    else if (kind !== KIND.folder && path !== '') into.files.push(path)
  }
  const isSplit = index.toString('latin1', at, at + 4) === 'link'
  return isSplit ? index.toString('hex', at + 8, at + 8 + hashBytes) : undefined
}
