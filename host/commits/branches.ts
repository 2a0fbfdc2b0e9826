/** Names for a new branch. */
import { countChars, LIMITS } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import type { UsersGit } from './git.ts'
import type { Settings } from './settings.ts'
import { BRANCHES } from './standing.ts'

export interface Branches {
  names: string[]
  /** Those that a remote has as its default, and the usual names for one. */
  defaults: string[]
}

export async function branchesOf(git: UsersGit, { firstBranch }: Settings): Promise<Branches> {
  const listed = await git.text(['for-each-ref', '--format=%(refname) %(symref)', BRANCHES, 'refs/remotes/*/HEAD'])
  const remotes = Array.from(listed.matchAll(/ refs\/remotes\/[^/]+\/([^\n]+)/g), ([, name]) => name!)
  return {
    names: Array.from(listed.matchAll(/(?:^|\n)refs\/heads\/([^ ]+)/g), ([, name]) => name!),
    defaults: [...remotes, firstBranch ?? [], 'main', 'master'].flat(),
  }
}

/** A branch is a file, so it cannot also be a folder of others, and on many disks letter case makes no difference. */
function rivalOf({ names }: Branches, name: string): string | undefined {
  const asFolder = (branch: string): string => `${branch.toLowerCase()}/`
  return names.find(other => asFolder(other).startsWith(asFolder(name)) || asFolder(name).startsWith(asFolder(other)))
}

const PROPOSED_CHARS = 48

/** Proposes a name that is free, such as `add-a-cache-2`. */
export function freeBranchName(branches: Branches, title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['plan']
  const fitting = words.filter((_, at) => at === 0 || words.slice(0, at + 1).join('-').length <= PROPOSED_CHARS)
  const stem = Array.from(fitting.join('-')).slice(0, PROPOSED_CHARS).join('')
  let name = stem
  for (let number = 2; rivalOf(branches, name); number++) name = `${stem}-${number}`
  return name
}

/** Git takes these as names of refs, and its commands then read them as something else. */
const MISREAD = /^(?:-|HEAD$|@$|refs\/)|\0/

export async function requireFreeName(git: UsersGit, branches: Branches, name: string): Promise<void> {
  const isPlain = !MISREAD.test(name) && countChars(name) <= LIMITS.branchChars
  const isValid = isPlain && (await git.attempt(['check-ref-format', BRANCHES + name])).exitCode === 0
  if (!isValid) throw new Refusal('branch-invalid')
  const rival = rivalOf(branches, name)
  if (rival !== undefined) throw new Refusal('branch-taken', { detail: rival })
}
