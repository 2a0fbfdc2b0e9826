/** Who changed a file, and what git did meanwhile. */

/** Why we cannot tell who made some changes. */
export const DOUBTS = [
  /** Another session ran a command in the same checkout, or edited the same file, at the same time. */
  'commands',
  /** A command of the executor's was still running in the background. */
  'background',
  /** The checkout has more than `LIMITS.closelyWatchedFiles`, so it is not looked at around each command. */
  'large',
  /** A command switched to a branch with other files. */
  'switched',
  /** DSH stopped during a command, and the files were next seen when it started again. */
  'interrupted',
] as const
export type Doubt = (typeof DOUBTS)[number]

export interface Commit {
  id: string
  subject: string
}

/** A branch is null where HEAD is detached. */
export interface BranchSwitch {
  from: string | null
  to: string | null
}
