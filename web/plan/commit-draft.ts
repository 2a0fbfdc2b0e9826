/** What the user has chosen and typed in the commit dialog. All else is as the host proposes. */
import type { CommitPreview, ProposedCommit } from '../../host/contract.ts'

export interface CommitChoices {
  /** One commit holds all the phases. */
  isOne: boolean
  onNewBranch: boolean
  branchName: string
}

export interface CommitDraft extends Partial<CommitChoices> {
  withUnsure: boolean
  /** The edited messages, by `DraftedCommit.key`. */
  messages: Record<string, string>
}

export interface DraftedCommit extends ProposedCommit {
  key: string
  /** The position of its phase, unless it holds them all. */
  position?: number
}

export const NO_DRAFT: CommitDraft = { withUnsure: false, messages: {} }

export function choicesIn(draft: CommitDraft, { each, newBranch }: CommitPreview): CommitChoices {
  return {
    isOne: each.length < 2 || draft.isOne === true,
    onNewBranch: draft.onNewBranch ?? newBranch.proposed,
    branchName: draft.branchName ?? newBranch.name,
  }
}

/** A phase that ran again after a later one has two commits, which its key tells apart. */
export function commitsIn(draft: CommitDraft, preview: CommitPreview): DraftedCommit[] {
  const each = preview.each.map((commit, at) => {
    const earlier = preview.each.slice(0, at).filter(({ position }) => position === commit.position)
    return { ...commit, key: `${commit.position} ${earlier.length}` }
  })
  const commits = choicesIn(draft, preview).isOne ? [{ ...preview.all, key: 'all' }] : each
  return commits
    .filter(({ files }) => files.length > 0)
    .map(commit => ({ ...commit, message: draft.messages[commit.key] ?? commit.message }))
}
