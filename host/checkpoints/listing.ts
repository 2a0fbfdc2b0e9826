/** Which of a directory's files a checkpoint holds. */
import { existsSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Folders } from './folders.ts'
import { fieldsOf, git } from './git.ts'
import { pathFrom, type RawPath, toRaw, toText } from './paths.ts'
import {
  contentOf,
  prefixIn,
  type Repository,
  repositoryAround,
  repositoryAt,
  type Tracked,
  trackedIn,
} from './repository.ts'
import { Unkept } from './unkept.ts'

export interface Listing {
  files: RawPath[]
  /** What is there, but ignored or a submodule. A folder ends in `/`. */
  unseen: RawPath[]
  submodules: RawPath[]
}

/** Whether a path is this one, or lies in one of these folders. */
export function isAmong(paths: ReadonlySet<RawPath>, path: RawPath): boolean {
  if (paths.has(path)) return true
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
    if (paths.has(path.slice(0, end + 1))) return true
  }
  return false
}

const excludesOf = ({ commonDirectory }: Repository): Buffer => contentOf(join(commonDirectory, 'info', 'exclude'))

export class Lister {
  readonly #store: string
  /** DSH's own, which a project may hold. */
  readonly #home: string
  readonly #tracked = new Map<string, Tracked & { ignored?: { unseen: string; files: RawPath[] } }>()
  #rules: string | undefined
  /** The directory's repository as last seen, with its own ignore rules. */
  #last: { repository: Repository; excludes: Buffer } | undefined

  constructor(store: string, home: string) {
    this.#store = store
    this.#home = home
  }

  /**
   * `directory` has no link in it. Of `also`, those that are there are listed even if they are ignored. A `lenient`
   * listing does without a repository.
   */
  async list(directory: string, globalIgnore: string, also: Iterable<RawPath>, lenient: boolean): Promise<Listing> {
    const found = repositoryAround(directory)
    if (!found && !lenient) throw new Unkept({ reason: 'not-a-repository' })
    if (found) this.#last = { repository: found, excludes: excludesOf(found) }
    const dotGit = join(directory, '.git')
    const repository = this.#last?.repository ?? { top: directory, gitDirectory: dotGit, commonDirectory: dotGit }
    const listing: Listing = { files: [], unseen: [], submodules: [] }
    const wanted = await this.#add(listing, repository, directory, '', globalIgnore)
    const unseen = new Set(listing.unseen)
    if (unseen.size > 0) for (const path of also) if (isAmong(unseen, path)) wanted.push(path)
    listing.files = listing.files.concat(thoseThere(toRaw(directory), new Set(wanted)))
    if (unseen.has('') && listing.files.length === 0) throw new Unkept({ reason: 'not-a-repository' })

    const home = `${pathFrom(directory, this.#home)}/`
    if (home.startsWith('../')) return listing
    const isOutside = (path: RawPath): boolean => !path.startsWith(home)
    return { ...listing, files: listing.files.filter(isOutside), unseen: [...listing.unseen.filter(isOutside), home] }
  }

  /** Adds one repository's files under `prefix`, and those of the ones in it. Returns the tracked that are ignored. */
  async #add(
    listing: Listing,
    repository: Repository,
    directory: string,
    prefix: RawPath,
    globalIgnore: string,
  ): Promise<RawPath[]> {
    const within = prefixIn(repository, directory)
    const ours = (path: RawPath): RawPath => prefix + path.slice(within.length)
    const ignored: RawPath[] = []
    const nested: RawPath[] = []
    for (const line of await this.#status(repository, within, globalIgnore)) {
      const path = line.slice(3)
      if (line.startsWith('!')) ignored.push(path)
      else if (path.endsWith('/')) nested.push(path)
      else listing.files.push(ours(path))
    }
    if (ignored.length + nested.length === 0) return []

    const tracked = trackedIn(repository, this.#tracked.get(repository.top))
    const known = this.#tracked.set(repository.top, tracked).get(repository.top)!
    const unseen = ignored.join('\0')
    if (known.ignored?.unseen !== unseen) {
      const paths = new Set(ignored)
      known.ignored = { unseen, files: tracked.files.filter(path => path.startsWith(within) && isAmong(paths, path)) }
    }
    let wanted = known.ignored.files.map(ours)
    for (const path of ignored) listing.unseen.push(ours(path))
    for (const path of nested) {
      const top = join(repository.top, toText(path.slice(0, -1)))
      // `git add` makes a gitlink of any repository that it comes across.
      const isSubmodule = tracked.gitlinks.has(path.slice(0, -1)) && existsSync(join(repository.top, '.gitmodules'))
      const inner = isSubmodule ? undefined : repositoryAt(top)
      if (isSubmodule) listing.submodules.push(ours(path))
      if (inner) wanted = wanted.concat(await this.#add(listing, inner, top, ours(path), globalIgnore))
      else listing.unseen.push(ours(path))
    }
    return wanted
  }

  /** The store has no index, so to git every file is either untracked or ignored. */
  async #status(repository: Repository, within: RawPath, globalIgnore: string): Promise<string[]> {
    const rulesFile = join(this.#store, 'ignore')
    const { top } = repository
    const excludes = repository === this.#last?.repository ? this.#last.excludes : excludesOf(repository)
    const rules = [contentOf(globalIgnore), excludes]
      .map(content => content.toString('latin1').replace(/^\xef\xbb\xbf/, ''))
      .join('\n')
    if (rules !== this.#rules) await writeFile(rulesFile, rules, 'latin1')
    this.#rules = rules
    const options = ['--no-optional-locks', '--literal-pathspecs', '-c', `core.excludesFile=${rulesFile}`]
    const status = ['status', '--porcelain', '-z', '--untracked-files=all', '--ignored=matching']
    const only = within === '' ? [] : ['--', toText(within)]
    return fieldsOf(await git(this.#store, ['-C', top, '--work-tree=.', ...options, ...status, ...only]))
  }
}

/** An index can name any path at all. */
function thoseThere(root: RawPath, paths: Set<RawPath>): RawPath[] {
  const folders = new Folders(root)
  return [...paths].filter(path => !/(^|\/)\.git(\/|$)/i.test(path) && folders.entryAt(path)?.isDirectory() === false)
}
