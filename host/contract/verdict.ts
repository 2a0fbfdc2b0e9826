/** What is known of one phase's check, whichever phase or final check ran its commands last. */
export type Finding = 'passed' | 'failed' | 'unchecked' | 'outdated'

/** What the checks say of a finished run. Each number counts phases, unless it says otherwise. */
export interface Verdict {
  /** Every phase's check passed on the files as they are now, and the run changed no existing test. */
  isGreen: boolean
  /** A check is running, so the rest is about to change. */
  isChecking: boolean
  /** The files have changed since the last check that passed. */
  changed: boolean
  failed: number
  /** These have no check, or it never ran to its end. */
  unchecked: number
  /** These passed only on earlier files. If the files have `changed`, that says it all, and this is 0. */
  outdated: number
  noTests: number
  /** This counts the existing tests and files of a check that the run changed. */
  testsChanged: number
  /** Some work has no checkpoints, so of its changes to tests only those by the executor's file tools are known. */
  testsUnseen: boolean
  /** The files cannot be compared with those that passed, so only what DSH's sessions do to them is noticed. */
  filesUnseen: boolean
}
