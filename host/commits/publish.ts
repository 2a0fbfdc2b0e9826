/**
 * Makes commits part of a branch. The index and the branch cannot change in one move, so the index goes first. A crash
 * in between then leaves no commit and the work staged. In the other order, it would leave an index that reverts them.
 */
import { Refusal } from '../contract/refusal.ts'
import type { UsersGit } from './git.ts'
import { replaceIndex, type Replacement } from './index-file.ts'
import { BRANCHES, type Head, headOf } from './standing.ts'

export interface Publication {
  from: Head
  /** The last of the commits. One move of the branch brings them all. */
  tip: { id: string; subject: string }
  /** A branch to make and to switch to. */
  branch?: string
  index: Replacement
}

const isSameHead = (a: Head, b: Head): boolean => a.branch === b.branch && a.commit === b.commit

/** Git moves it only while it is still at `head.commit`. */
async function move(git: UsersGit, head: Head, to: string, reason: string): Promise<void> {
  const ref = head.branch === null ? ['--no-deref', 'HEAD'] : [BRANCHES + head.branch]
  await git.run(['update-ref', '-m', reason, ...ref, to, head.commit ?? git.nullId])
}

/** Git removes it only while it is still where we made it. */
async function removeBranch(git: UsersGit, branch: string, { commit }: Head): Promise<void> {
  if (commit) await git.run(['update-ref', '-d', BRANCHES + branch, commit])
}

/** The reason is in git's own words, by which `git switch -` finds the way back. */
async function switchTo(git: UsersGit, from: Head, branch: string): Promise<void> {
  if (from.commit) await move(git, { branch, commit: null }, from.commit, 'branch: Created from HEAD')
  const reason = `checkout: moving from ${from.branch ?? from.commit} to ${branch}`
  await git.run(['symbolic-ref', '-m', reason, 'HEAD', BRANCHES + branch]).catch(async (error: unknown) => {
    await removeBranch(git, branch, from)
    throw error
  })
}

async function switchBack(git: UsersGit, { branch, commit }: Head, left: string): Promise<void> {
  await git.run(
    branch === null ? ['update-ref', '--no-deref', 'HEAD', commit!] : ['symbolic-ref', 'HEAD', BRANCHES + branch],
  )
  await removeBranch(git, left, { branch, commit })
}

export async function publish(git: UsersGit, { from, tip, branch, index }: Publication): Promise<void> {
  if (!isSameHead(await headOf(git), from)) throw new Refusal('head-moved')
  if (!replaceIndex(git, index.found, index.next)) throw new Refusal('commits-changed')
  const target = { ...from, branch: branch ?? from.branch }
  try {
    if (branch !== undefined) await switchTo(git, from, branch)
    await move(git, target, tip.id, `commit: ${tip.subject}`)
  } catch (error) {
    const now = await headOf(git)
    // Git may have been ended after it had moved the branch.
    if (now.commit === tip.id) return
    // Somebody has committed meanwhile, and the index that we found would revert that.
    if (now.commit !== from.commit) throw new Refusal('head-moved')
    replaceIndex(git, index.next, index.found)
    if (branch !== undefined && isSameHead(now, target)) await switchBack(git, from, branch)
    throw error
  }
}
