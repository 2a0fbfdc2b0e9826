/** Which of a directory's files a checkpoint holds. */
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Configuration, contentIfReadable } from './configuration.ts'
import { Folders } from './folders.ts'
import { pathFrom, type RawPath, toRaw, toText } from './paths.ts'
import { prefixIn, type Repository, repositoryAround, repositoryAt, type Tracked, trackedIn } from './repository.ts'
import { outOfViewIn } from './sparse.ts'
import { StatusReader } from './status.ts'
import { Unkept } from './unkept.ts'

export interface Listing {
  files: RawPath[]
  /** What is there, but ignored or a submodule. A folder ends in `/`. */
  unseen: RawPath[]
  submodules: RawPath[]
  /** The folders of the other repositories inside, whose files are listed too. */
  repositories: RawPath[]
  /** What a sparse checkout keeps out of view. */
  sparse: RawPath[]
  emptyFolders: RawPath[]
}

/** Whether a path is this one, or lies in one of these folders. */
export function isAmong(paths: ReadonlySet<RawPath>, path: RawPath): boolean {
  if (paths.has(path)) return true
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
    if (paths.has(path.slice(0, end + 1))) return true
  }
  return false
}

const excludesOf = ({ commonDirectory }: Repository): string =>
  contentIfReadable(join(commonDirectory, 'info', 'exclude'))

/** What is remembered of one repository between listings. */
interface Known {
  configuration: Configuration
  status: StatusReader
  /** With what was worked out from this very index. */
  tracked?: Tracked & { ignored?: { unseen: string; files: RawPath[] }; outOfView?: RawPath[] }
}

export class Lister {
  readonly #store: string
  /** DSH's own, which a project may hold. */
  readonly #home: string
  readonly #known = new Map<string, Known>()
  /** The directory's repository as last seen, with its own ignore rules. */
  #last: { repository: Repository; excludes: string } | undefined

  constructor(store: string, home: string) {
    this.#store = store
    this.#home = home
  }

  /**
   * `directory` has no link in it. Of `also`, those that are there are listed even if they are ignored. A `lenient`
   * listing does without a repository.
   */
  async list(directory: string, also: Iterable<RawPath>, lenient: boolean): Promise<Listing> {
    const found = repositoryAround(directory)
    if (!found && !lenient) throw new Unkept({ reason: 'not-a-repository' })
    if (found) this.#last = { repository: found, excludes: excludesOf(found) }
    const dotGit = join(directory, '.git')
    const repository = this.#last?.repository ?? { top: directory, gitDirectory: dotGit, commonDirectory: dotGit }
    const listing: Listing = { files: [], unseen: [], submodules: [], repositories: [], sparse: [], emptyFolders: [] }
    const wanted = await this.#add(listing, repository, directory, '')
    const unseen = new Set(listing.unseen)
    if (unseen.size > 0) for (const path of also) if (isAmong(unseen, path)) wanted.push(path)
    listing.files = listing.files.concat(thoseThere(toRaw(directory), new Set(wanted)))
    if (unseen.has('') && listing.files.length === 0) throw new Unkept({ reason: 'not-a-repository' })

    const home = `${pathFrom(directory, this.#home)}/`
    if (home.startsWith('../')) return listing
    const isOutside = (path: RawPath): boolean => !path.startsWith(home)
    return {
      ...listing,
      files: listing.files.filter(isOutside),
      unseen: [...listing.unseen.filter(isOutside), home],
      emptyFolders: listing.emptyFolders.filter(isOutside),
    }
  }

  /** Adds one repository's files under `prefix`, and those of the ones in it. Returns the tracked that are ignored. */
  async #add(listing: Listing, repository: Repository, directory: string, prefix: RawPath): Promise<RawPath[]> {
    const within = prefixIn(repository, directory)
    const ours = (path: RawPath): RawPath => prefix + path.slice(within.length)
    const known = this.#knownOf(repository)
    const { excludesFile, ignoreCase, sparseCheckout } = await known.configuration.of(repository)
    const excludes = repository === this.#last?.repository ? this.#last.excludes : excludesOf(repository)
    const rules = [contentIfReadable(excludesFile), excludes].map(text => text.replace(/^\xef\xbb\xbf/, '')).join('\n')
    const question = { top: repository.top, within, rules, ignoreCase }
    const { files, ignored, nested, emptyFolders } = await known.status.read(question)
    listing.files = listing.files.concat(files.map(ours))
    listing.emptyFolders = listing.emptyFolders.concat(emptyFolders.map(ours))
    if (ignored.length + nested.length === 0 && !sparseCheckout) return []

    known.tracked = trackedIn(repository, known.tracked)
    const { tracked } = known
    if (sparseCheckout) {
      tracked.outOfView ??= (await outOfViewIn(this.#home, repository)).filter(path => path.startsWith(within))
      listing.sparse = listing.sparse.concat(tracked.outOfView.map(ours))
    }
    const unseen = ignored.join('\0')
    if (tracked.ignored?.unseen !== unseen) {
      const paths = new Set(ignored)
      tracked.ignored = { unseen, files: tracked.files.filter(path => path.startsWith(within) && isAmong(paths, path)) }
    }
    let wanted = tracked.ignored.files.map(ours)
    for (const path of ignored) listing.unseen.push(ours(path))
    for (const path of nested) {
      const top = join(repository.top, toText(path.slice(0, -1)))
      // `git add` makes a gitlink of any repository that it comes across.
      const isSubmodule = tracked.gitlinks.has(path.slice(0, -1)) && existsSync(join(repository.top, '.gitmodules'))
      const inner = isSubmodule ? undefined : repositoryAt(top)
      if (isSubmodule) listing.submodules.push(ours(path))
      if (inner) listing.repositories.push(ours(path))
      if (inner) wanted = wanted.concat(await this.#add(listing, inner, top, ours(path)))
      else listing.unseen.push(ours(path))
    }
    return wanted
  }

  #knownOf({ top }: Repository): Known {
    if (!this.#known.has(top)) {
      this.#known.set(top, { configuration: new Configuration(this.#store), status: new StatusReader(this.#store) })
    }
    return this.#known.get(top)!
  }
}

/** An index can name any path at all. */
function thoseThere(root: RawPath, paths: Set<RawPath>): RawPath[] {
  const folders = new Folders(root)
  return [...paths].filter(path => !/(^|\/)\.git(\/|$)/i.test(path) && folders.entryAt(path)?.isDirectory() === false)
}
