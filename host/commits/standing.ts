/** Where a repository's HEAD is, and whether git would take a commit there. */
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isObjectId } from '../checkpoints/refs.ts'
import type { Failure } from '../contract.ts'
import type { UsersGit } from './git.ts'

export interface Head {
  /** Null if HEAD is detached. */
  branch: string | null
  /** Null if the branch has no commit yet. */
  commit: string | null
}

export const BRANCHES = 'refs/heads/'

/** Git keeps these files while a command is unfinished. A rebase may have some of the others too, so it comes first. */
const UNFINISHED = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  'MERGE_HEAD': 'merge',
  'sequencer': 'cherry-pick',
  'BISECT_LOG': 'bisect',
}

/** These are refs, which need not be files. */
const UNFINISHED_REFS = { REVERT_HEAD: 'revert', CHERRY_PICK_HEAD: 'cherry-pick' }

/** Git would otherwise make up an address from the machine's name. It also ignores `EMAIL` then, which is the user's. */
export const identityConfig = (): Record<string, string> => (process.env.EMAIL ? {} : { 'user.useConfigOnly': 'true' })

/** Returns the id of each of these objects, or undefined for one that the repository lacks. */
export async function resolved(git: UsersGit, names: string[]): Promise<(string | undefined)[]> {
  if (names.length === 0) return []
  const answers = await git.text(['cat-file', '--batch-check=%(objectname)'], { input: `${names.join('\n')}\n` })
  return answers.split('\n').map(answer => (isObjectId(answer) ? answer : undefined))
}

export async function headOf(git: UsersGit): Promise<Head> {
  const [ref, [commit = null]] = await Promise.all([git.find(['symbolic-ref', '-q', 'HEAD']), resolved(git, ['HEAD'])])
  return { branch: ref.length > 0 ? ref.toString().slice(BRANCHES.length, -1) : null, commit }
}

async function unfinishedCommand(git: UsersGit): Promise<string | undefined> {
  const found = await resolved(git, Object.keys(UNFINISHED_REFS))
  const [, byFile] =
    Object.entries(UNFINISHED).find(([name]) => existsSync(join(git.repository.gitDirectory, name))) ?? []
  const byRef = Object.values(UNFINISHED_REFS).find((_, at) => found[at])
  return byFile === 'rebase' ? byFile : (byRef ?? byFile)
}

async function hasIdentity(git: UsersGit): Promise<boolean> {
  const roles = ['GIT_AUTHOR_IDENT', 'GIT_COMMITTER_IDENT']
  const answers = await Promise.all(roles.map(role => git.attempt(['var', role], { config: identityConfig() })))
  return answers.every(({ exitCode }) => exitCode === 0)
}

export const indexLockOf = ({ repository }: UsersGit): string => join(repository.gitDirectory, 'index.lock')

export async function obstacleIn(git: UsersGit): Promise<Failure | null> {
  const [command, unmerged, isKnown] = await Promise.all([
    unfinishedCommand(git),
    git.run(['ls-files', '--unmerged']),
    hasIdentity(git),
  ])
  if (command) return { code: 'git-in-progress', detail: command }
  if (unmerged.length > 0) return { code: 'unmerged-files' }
  if (existsSync(indexLockOf(git))) return { code: 'index-locked', detail: indexLockOf(git) }
  return isKnown ? null : { code: 'no-identity' }
}
