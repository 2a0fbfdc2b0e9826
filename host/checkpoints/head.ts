/** Knows git's state in a checkout, without running the repository's configuration or writing to its `.git`. */
import { createHash } from 'node:crypto'
import { realpathSync } from 'node:fs'
import { borrow, type BorrowedGit } from './borrow.ts'
import { Configuration } from './configuration.ts'
import { fieldsOf } from './git.ts'
import { toText } from './paths.ts'
import { workIn } from './reflog.ts'
import { isObjectId, RefReader } from './refs.ts'
import { hashOf, prefixIn, type Repository, repositoryOf } from './repository.ts'

export interface Head {
  /** Null if HEAD is detached. */
  branch: string | null
  /** Null if the branch has no commit yet. */
  commit: string | null
  /** How many entries HEAD's reflog had. */
  logged: number
}

export interface Commit {
  id: string
  subject: string
}

const emptyTreeOf = (repository: Repository): string => createHash(hashOf(repository)).update('tree 0\0').digest('hex')

/** The commits that lead up to `tips` and not to `base`. One that git has pruned counts as none. */
async function commitsBetween(git: BorrowedGit, base: string | null, tips: string[]): Promise<Set<string>> {
  const revisions = [...tips, ...(base ? [`^${base}`] : [])].map(revision => `${revision}\n`)
  return new Set((await git(['rev-list', '--ignore-missing', '--stdin'], revisions)).toString().match(/\w+/g))
}

/** In the same order, without those that git has pruned. */
async function described(git: BorrowedGit, ids: string[]): Promise<Commit[]> {
  if (ids.length === 0) return []
  const args = ['rev-list', '--no-walk=unsorted', '--ignore-missing', '--format=%s', '--stdin']
  const output = await git(args, [`${ids.join('\n')}\n`])
  // Git leaves out the line of an empty subject.
  const entries = output.toString().matchAll(/commit (\w+)\n(?:(?!commit [\da-f]{40,}\n)([^\n]*)\n)?/g)
  return Array.from(entries, ([, id, subject = '']) => ({ id: id!, subject }))
}

export class Heads {
  readonly #home: string
  readonly #refs: RefReader

  constructor(home: string) {
    this.#home = home
    this.#refs = new RefReader(home)
  }

  /** Undefined outside a repository, and where it cannot be told. */
  headOf(directory: string): Promise<Head | undefined> {
    return ifKnown(directory, async repository => {
      const { ref, commit, moves } = await this.#refs.read(repository)
      return { branch: ref && ref.replace(/^refs\/heads\//, ''), commit, logged: moves.length }
    })
  }

  /**
   * The commits that were made in this checkout, oldest first, without those that an amend or a rebase replaced. A
   * repository that keeps no reflog has none. Rejects if the repository cannot be read.
   */
  async commitsSince(directory: string, since: Head): Promise<Commit[]> {
    const repository = repositoryOf(directory)
    if (!repository) return []
    const { commit, moves } = await this.#refs.read(repository)
    // `git gc` drops old entries. Then only the history tells which of those that are left are new.
    const isIntact = since.logged === 0 || moves[since.logged - 1]?.to === since.commit
    const { made, rewrites } = isIntact ? workIn(moves.slice(since.logged), since.commit) : workIn(moves, null)
    if (made.length === 0) return []
    return borrow(this.#home, repository, 'objects', async git => {
      const recent = isIntact ? new Set(made) : await commitsBetween(git, since.commit, commit ? [commit] : [])
      for (const { old, next } of rewrites) for (const id of await commitsBetween(git, next, old)) recent.delete(id)
      const kept = made.filter(id => recent.has(id))
      return described(git, kept)
    })
  }

  /** The paths, from `directory`, that the next `git commit` would change. Undefined where that cannot be told. */
  stagedIn(directory: string): Promise<string[] | undefined> {
    return ifKnown(directory, async repository => {
      const { commit } = await this.#refs.read(repository)
      const options = ['--cached', '--name-only', '-z', '--ita-invisible-in-index', '--ignore-submodules=none']
      const args = ['diff-index', ...options, commit ?? emptyTreeOf(repository), '--']
      const paths = fieldsOf(await borrow(this.#home, repository, 'index', git => git(args)))
      const prefix = prefixIn(repository, realpathSync.native(directory))
      return paths.filter(path => path.startsWith(prefix)).map(path => toText(path.slice(prefix.length)))
    })
  }

  /** What `git status` would list in the repository, from its top. Undefined where that cannot be told. */
  uncommittedAround(directory: string): Promise<string[] | undefined> {
    return ifKnown(directory, async repository => {
      const { commit } = await this.#refs.read(repository)
      const { excludesFile, comparing } = await new Configuration(this.#home).of(repository)
      const settings = [`core.excludesFile=${excludesFile}`, ...comparing].flatMap(setting => ['-c', setting])
      const options = ['-C', repository.top, '--work-tree=.', '--no-optional-locks', ...settings]
      // To see whether a submodule is dirty, git would run there with its configuration.
      const status = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=dirty']
      const lines = await borrow(this.#home, repository, 'index', async git => {
        if (commit) await git(['update-ref', 'HEAD', commit])
        return fieldsOf(await git([...options, ...status]))
      })
      return [...new Set(lines.map(line => toText(line.slice(3))))]
    })
  }

  /** Those of these commits that are in HEAD's history. Rejects if the repository cannot be read. */
  async holdsCommits(directory: string, ids: string[]): Promise<string[]> {
    const repository = repositoryOf(directory)
    const commit = repository && ids.length > 0 && (await this.#refs.read(repository)).commit
    if (!commit) return []
    return borrow(this.#home, repository, 'objects', async git => {
      const there = (await described(git, ids.filter(isObjectId))).map(({ id }) => id)
      const outside = await commitsBetween(git, commit, there)
      return there.filter(id => !outside.has(id))
    })
  }
}

/** An executor may leave a repository in any state, and one that cannot be read must not hold up its work. */
async function ifKnown<T>(directory: string, read: (repository: Repository) => Promise<T>): Promise<T | undefined> {
  try {
    const repository = repositoryOf(directory)
    return repository && (await read(repository))
  } catch {
    return undefined
  }
}
