/** Reads where a repository's HEAD is and has been, from either of git's two ways to store that. */
import { join } from 'node:path'
import { borrow, type BorrowedGit } from './borrow.ts'
import { type Move, movesIn } from './reflog.ts'
import { contentOf, isReftable, type Repository } from './repository.ts'

export interface Refs {
  /** The ref that HEAD names. Null if it is detached. */
  ref: string | null
  /** Null if the branch has no commit yet. */
  commit: string | null
  /** Oldest first. */
  moves: Move[]
}

/** As many as git follows. */
const SYMBOLIC_DEPTH = 5

export const isObjectId = (text: string): boolean => /^(?:[\da-f]{40}|[\da-f]{64})$/.test(text)

/** A branch's name may hold a space that is not ASCII, so `trim` would take too much. */
const lineIn = (file: string): string =>
  contentOf(file)
    .toString()
    .replace(/[ \t\r\n]+$/, '')

function packedValueOf({ commonDirectory }: Repository, ref: string): string | null {
  const packed = contentOf(join(commonDirectory, 'packed-refs'))
  const end = packed.indexOf(` ${ref}\n`)
  return end < 0 ? null : packed.toString('latin1', packed.lastIndexOf('\n', end) + 1, end)
}

function refsInFiles(repository: Repository): Refs {
  const { gitDirectory, commonDirectory } = repository
  const moves = movesIn(contentOf(join(gitDirectory, 'logs', 'HEAD')))
  let ref: string | null = null
  let value: string | null = lineIn(join(gitDirectory, 'HEAD'))
  for (let depth = 0; depth <= SYMBOLIC_DEPTH; depth++) {
    if (value === null || isObjectId(value)) return { ref, commit: value, moves }
    const named: string | undefined = /^ref:[ \t]*(refs\/[^\n]+)$/.exec(value)?.[1]
    if (named === undefined || named.includes('..')) break
    ref = named
    value = lineIn(join(commonDirectory, ref)) || packedValueOf(repository, ref)
  }
  throw new Error("The repository's HEAD is damaged.")
}

async function refsByGit(git: BorrowedGit): Promise<Refs> {
  const said = async (...args: string[]): Promise<string> => (await git(args)).toString().replace(/\n$/, '')
  const [branch, commit] = await Promise.all([
    said('branch', '--show-current'),
    said('rev-list', '--max-count=1', '--ignore-missing', 'HEAD', '--'),
  ])
  const log = commit && (await said('log', '--walk-reflogs', '--format=%H %gs', 'HEAD', '--'))
  const moves = Array.from(log.matchAll(/([\da-f]+) ([^\n]*)/g), ([, to, message]) => ({ to: to!, message: message! }))
  return { ref: branch ? `refs/heads/${branch}` : null, commit: commit || null, moves: moves.reverse() }
}

export class RefReader {
  readonly #home: string
  /** The tables that git read last. Each change to a ref changes their list. */
  #last: { tables: string; refs: Refs } | undefined

  constructor(home: string) {
    this.#home = home
  }

  async read(repository: Repository): Promise<Refs> {
    if (!isReftable(repository)) return refsInFiles(repository)
    const tables = [repository.gitDirectory, repository.commonDirectory]
      .flatMap(folder => [folder, lineIn(join(folder, 'reftable', 'tables.list'))])
      .join('\0')
    if (this.#last?.tables === tables) return this.#last.refs
    const refs = await borrow(this.#home, repository, 'reftables', refsByGit)
    this.#last = { tables, refs }
    return refs
  }
}
