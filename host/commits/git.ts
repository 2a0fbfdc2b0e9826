/**
 * Runs the user's git on their repository. An executor can write that repository's configuration, which can name
 * programs to run. So git runs in DSH's sandbox, where it can write to the git directory and not even to the work tree.
 */
import { lstatSync, mkdtempSync, readdirSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { dirname, join, resolve, sep } from 'node:path'
import { contentOf, hashOf, type Repository, repositoryOf } from '../checkpoints/repository.ts'
import { type ErrorCode, LIMITS } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import type { ProgramOrder, ProgramResult, RunConfined } from '../dsh/port.ts'

export interface Sandbox extends Pick<ProgramOrder, 'mayRunUnconfined'> {
  run: RunConfined
}

export interface Call {
  input?: string | Buffer
  /** An index of ours, in the place of the user's. */
  index?: string
  /** A folder of ours, in the place of the work tree. */
  tree?: string
  config?: Record<string, string>
  /** A failure is refused with this code. */
  failure?: ErrorCode
}

const SCRATCH = 'great-plan-'

/** No preview or commit lasts this long, so an older scratch folder was left by a kill. */
const ABANDONED_MS = 86_400_000

/** An index of ours is whole, stands alone, and takes any path. */
export const PLAIN_INDEX = { 'core.splitIndex': 'false', 'core.sparseCheckout': 'false', 'core.ignoreStat': 'false' }

/**
 * An executor can also write a `.git` file that leads to any other repository. One that lies outside the checkout must
 * name the checkout in turn, as that of a linked worktree or a submodule does.
 */
function isOwn({ top, gitDirectory, commonDirectory }: Repository): boolean {
  if (gitDirectory === commonDirectory) {
    const named = /^\s*worktree\s*=\s*"?(.*?)"?\s*$/im.exec(contentOf(join(gitDirectory, 'config')).toString())?.[1]
    return gitDirectory.startsWith(top + sep) || (named !== undefined && resolve(gitDirectory, named) === top)
  }
  const link = contentOf(join(gitDirectory, 'gitdir')).toString().trim()
  return (
    dirname(gitDirectory) === join(commonDirectory, 'worktrees') && resolve(gitDirectory, link) === join(top, '.git')
  )
}

export function ownRepositoryOf(directory: string): Repository {
  const found = repositoryOf(directory)
  if (!found) throw new Refusal('no-repository', { detail: directory })
  const gitDirectory = realpathSync.native(found.gitDirectory)
  const repository = { top: found.top, gitDirectory, commonDirectory: realpathSync.native(found.commonDirectory) }
  if (!isOwn(repository)) throw new Refusal('repository-elsewhere', { detail: repository.commonDirectory })
  return repository
}

/** DSH drops variables that are named like keys, and git fails if it then finds fewer than `GIT_CONFIG_COUNT` says. */
const configuredKeys = (): ProgramOrder['env'] =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => /^GIT_CONFIG_KEY_\d+$/.test(name)))

export class UsersGit {
  readonly repository: Repository
  /** These settings go before the user's in every call. */
  readonly config: Record<string, string>
  /** Stands for no object. */
  readonly nullId: string
  readonly #sandbox: Sandbox
  /** It lies in the git directory, the one folder that every kind of sandbox lets git both see and write. */
  readonly #scratch: string
  readonly #env: ProgramOrder['env']

  /** In a `trial`, the objects that git writes go into the scratch folder, and are gone with it. */
  constructor(sandbox: Sandbox, repository: Repository, { trial }: { trial: boolean }) {
    const { gitDirectory, commonDirectory } = repository
    this.repository = repository
    this.nullId = '0'.repeat(hashOf(repository) === 'sha256' ? 64 : 40)
    this.#sandbox = sandbox
    this.#scratch = mkdtempSync(join(gitDirectory, SCRATCH))
    const objects = join(commonDirectory, 'objects')
    this.#env = {
      ...configuredKeys(),
      GIT_DIR: gitDirectory,
      GIT_COMMON_DIR: undefined,
      GIT_OBJECT_DIRECTORY: trial ? this.newFolder() : undefined,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: trial ? `"${objects.replace(/["\\]/g, '\\$&')}"` : undefined,
      GIT_TERMINAL_PROMPT: '0',
      GREAT_PLAN_TOP: repository.top,
    }
    this.config = {
      'core.hooksPath': this.newFolder(),
      'core.fsmonitor': '',
      ...(trial && { 'lfs.storage': this.newFolder() }),
    }
  }

  /** We write here from outside the sandbox, so a link that a filter has put in the way must not be followed. */
  newFolder(): string {
    if (realpathSync.native(this.#scratch) !== this.#scratch) throw new Error(`${this.#scratch} has become a link.`)
    return mkdtempSync(this.#scratch + sep)
  }

  newIndex(): string {
    return join(this.newFolder(), 'index')
  }

  /** Resolves with any exit code. */
  attempt(args: string[], { input, index, tree, config }: Call = {}): Promise<ProgramResult> {
    const { top, commonDirectory } = this.repository
    const settings = Object.entries({ ...this.config, ...config }).flatMap(([key, value]) => ['-c', `${key}=${value}`])
    return this.#sandbox.run({
      argv: ['git', ...settings, ...args],
      directory: tree ?? top,
      writable: commonDirectory,
      mayRunUnconfined: this.#sandbox.mayRunUnconfined,
      env: { ...this.#env, GIT_WORK_TREE: tree ?? top, GIT_INDEX_FILE: index },
      input: typeof input === 'string' ? Buffer.from(input) : input,
      timeoutMs: LIMITS.gitMinutes * 60_000,
    })
  }

  async run(args: string[], call: Call = {}): Promise<Buffer> {
    const result = await this.attempt(args, call)
    if (result.exitCode !== 0) throw failureOf(args, result, call.failure)
    return result.stdout
  }

  /** Returns the output without its last line's end. */
  async text(args: string[], call?: Call): Promise<string> {
    return (await this.run(args, call)).toString().replace(/\r?\n$/, '')
  }

  /** For a command whose exit code 1 means that it found nothing. */
  async find(args: string[], call?: Call): Promise<Buffer> {
    const result = await this.attempt(args, call)
    if (result.exitCode !== 0 && result.exitCode !== 1) throw failureOf(args, result)
    return result.stdout
  }

  async dispose(): Promise<void> {
    const { gitDirectory } = this.repository
    const isAbandoned = (path: string): boolean =>
      Date.now() - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > ABANDONED_MS
    const scratches = readdirSync(gitDirectory).filter(name => name.startsWith(SCRATCH))
    const abandoned = scratches.map(name => join(gitDirectory, name)).filter(isAbandoned)
    await Promise.all([this.#scratch, ...abandoned].map(path => rm(path, { recursive: true, force: true })))
  }
}

export function failureOf(
  args: string[],
  { exitCode, stderr }: ProgramResult,
  code: ErrorCode = 'git-failed',
): Refusal {
  return new Refusal(code, { detail: stderr.trim() || `git ${args[0]}: ${exitCode ?? 'SIGTERM'}` })
}
