/** Committing a run's changes. */
import * as v from 'valibot'
import type { Commit, Doubt } from './authors.ts'
import type { Failure } from './errors.ts'
import type { CheckpointGap } from './gaps.ts'
import { runRef } from './progress.ts'
import { name } from './requests.ts'
import type { Verdict } from './verdict.ts'

/** With `withUnsure`, the changes that may be somebody else's count as the run's. */
const scope = { run: runRef, withUnsure: v.optional(v.boolean(), false) }

export const commitRequests = {
  'run.commitPreview': v.object(scope),
  'run.commit': v.object({
    ...scope,
    /** This comes from the `CommitPreview` on screen. */
    digest: name,
    /** There is one message for each of the preview's `each`, or one for `all`. */
    messages: v.pipe(v.array(v.string()), v.minLength(1)),
    /** A branch of this name is made and switched to. If it is absent, the commits go where HEAD is. */
    branch: v.optional(v.string()),
  }),
}
export type CommitRequest = v.InferOutput<(typeof commitRequests)['run.commit']>

export interface CommitResults {
  /** What `run.commit` would do. */
  'run.commitPreview': CommitPreview
  /** Makes all of the commits or none, and pushes nothing. A repeat gives the same result. */
  'run.commit': RunCommit[]
}

export interface RunCommit extends Commit {
  /** The commit was made on this branch, or on a detached HEAD. */
  branch: string | null
}

export interface ProposedCommit {
  message: string
  /** The files are sorted by path. */
  files: CommittedFile[]
}

export interface CommitPreview {
  /** The commits are made in this checkout, and the paths of their files start here. */
  directory: string
  /** The branch is null if HEAD is detached. */
  branch: string | null
  /** A new branch is `proposed` on the default branch and on a detached HEAD. */
  newBranch: { name: string; proposed: boolean }
  /** There is a commit for each phase that has something left to commit, oldest first. */
  each: (ProposedCommit & { position: number })[]
  /** This one commit holds the same. It has no files if the phases cancel each other out. */
  all: ProposedCommit
  omitted: OmittedFile[]
  /** Checkpoints do not see into these submodules, so whatever the run did there is in no commit. */
  submodules: string[]
  /** Why some changes may be somebody else's, and their files. Absent if there are none. */
  unsure?: { doubts: Doubt[]; paths: string[] }
  /** Why checkpoints miss some of the work, which is therefore in no commit. */
  gap?: CheckpointGap
  /** What the checks say of the files as they are now. It is null until the run has finished. */
  verdict: Verdict | null
  /** Git will sign the commits. */
  signs: boolean
  obstacle: Failure | null
  digest: string
}

/** Why a file that the run changed goes into no commit. */
export type Omission =
  /** The run's lines cannot be told apart from other changes to the file. */
  | 'overlaps'
  /** They cannot be told apart from what is staged for it. */
  | 'staged'
  /** The file was there before the run, and git has no commit of it. */
  | 'untracked'
  /** The run moved somebody else's uncommitted lines out of this file, or into it. */
  | 'moved'
  /** The change has been taken back on disk. */
  | 'taken-back'
  | 'ignored'
  /** No checkpoint holds a file of its size. */
  | 'too-large'
  /** The file belongs to a submodule, or to another repository inside this one. */
  | 'inner-repository'
  /** The run changed it before its work moved to another checkout. */
  | 'other-checkout'
  /** Git has a folder where the file goes, or a file where its folder goes. */
  | 'in-the-way'
  /** Git takes no file of this name. */
  | 'name'

export interface OmittedFile {
  path: string
  reason: Omission
}

export interface CommittedFile {
  path: string
  status: 'added' | 'modified' | 'deleted'
  /** The file has other changes too, which do not go in. */
  shared?: true
}
