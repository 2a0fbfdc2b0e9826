/** Committing a run's changes. */

/** Why a file that the run changed goes into no commit. */
export type Omission =
  /** The run's lines cannot be told apart from other changes to the file. */
  | 'overlaps'
  /** They cannot be told apart from what is staged for it. */
  | 'staged'
  /** The file was there before the run, and git has no commit of it. */
  | 'untracked'
  /** The change has been taken back on disk. */
  | 'taken-back'
  | 'ignored'
  /** No checkpoint holds a file of its size. */
  | 'too-large'
  /** The file belongs to a submodule, or to another repository inside this one. */
  | 'inner-repository'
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
