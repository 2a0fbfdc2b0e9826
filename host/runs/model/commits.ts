/** This file describes what a run keeps of the commits that the user made of it. */
import * as v from 'valibot'
import type { RunCommit } from '../../contract.ts'

export const storedCommit = v.object({
  id: v.string(),
  subject: v.string(),
  branch: v.nullable(v.string()),
  /** The commit was made in this checkout. */
  directory: v.string(),
  /** It holds work of the attempts in these sessions. */
  sessionIds: v.array(v.string()),
  /** This is the digest of the preview, by which a repeat of the request is known. */
  request: v.string(),
  /** The commit is on record before its branch moves, and only git can tell whether that has happened. */
  pending: v.optional(v.boolean()),
})
export type StoredCommit = v.InferOutput<typeof storedCommit>

export const shownCommit = ({ id, subject, branch }: StoredCommit): RunCommit => ({ id, subject, branch })

export const madeCommits = ({ commits = [] }: { commits?: StoredCommit[] }): StoredCommit[] =>
  commits.filter(({ pending }) => !pending)

/** Of the pending commits, those that are `held` by their branch stay, and the others go. */
export function settledCommits(commits: StoredCommit[], held: string[]): StoredCommit[] {
  return commits.flatMap(({ pending, ...commit }) => (!pending || held.includes(commit.id) ? commit : []))
}
