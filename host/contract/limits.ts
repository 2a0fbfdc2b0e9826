/** Characters are Unicode code points. */
export const LIMITS = {
  /** The largest plan that a fresh session takes. Running in place has no limit. */
  planChars: 128_000,
  noteChars: 16_000,
  /** Above this the preview hints that the first message is long. */
  longMessageChars: 32_000,
  /** How much of what was said before plan mode is ticked at first. */
  earlierCount: 5,
  earlierChars: 4000,
  /** How much of what was said before the plan, and again of what was said since, is repeated after each summary. */
  repeatedChars: 16_000,
  /** A request's payload, as JSON. The longest plan fits even if every character is escaped. */
  payloadBytes: 1_048_576,
  /** The latest that Settings shows. */
  warnings: 50,
  /** With no to-do list to go by, a plan is kept through compaction for this many finished turns. */
  keptTurns: 5,
  commentChars: 4000,
  /** Unsent, on one plan or on one run's changes. */
  comments: 100,
  /** A comment on a changed line quotes this many lines on either side of it, and so much of each. */
  quotedLines: 3,
  quotedLineChars: 500,
  /** Plans whose edits and comments are kept. The least recently changed go first. */
  revisedPlans: 200,
  /** How much of a directory is searched for plans, or for the files that a plan names by part of their path. */
  searchedEntries: 20_000,
  /** The newest plan files, which are read and listed. */
  planFiles: 20,
  /** The newest Markdown files without a plan's name, which are read in case they hold one. */
  otherMarkdownFiles: 50,
  phases: 50,
  /** Of one run's plan, the first included. */
  planVersions: 50,
  /** How long an editor that is not heard from keeps the next phase from starting by itself. */
  editingSeconds: 120,
  /** The command of one check. */
  checkChars: 4000,
  /** How many reports in a row a check refuses before the phase waits for the user. */
  checkFailures: 3,
  /** How often in a row a check that passed is run again because others have changed the files. */
  checkRepeats: 3,
  /** A larger file is not read for changes to tests. */
  testFileBytes: 2 * 2 ** 20,
  /** How much of a check's output is in its result. The rest is in its log. */
  checkOutputChars: 4000,
  /** The largest log that is sent to a browser. Of a larger one the user is told where it lies. */
  checkLogBytes: 16_000_000,
  /** Of one run's logs together. The oldest go first. */
  checkLogDiskBytes: 200_000_000,
  /** The longest time limit that a check can be given. */
  checkMinutes: 240,
  /** How long an automatic run keeps trying a provider that fails. */
  outageMinutes: 60,
  /** How many more tries a request gets whose reply was malformed. */
  malformedRetries: 2,
  /** An automatic run stops an agent that has made one call this often in a row. DSH's last reminder follows the eighth. */
  repeatedCalls: 9,
  /** The notes of one `finish_phase` call. */
  reportChars: 8000,
  /** All that an executor is told of the work before it. Notes that do not fit are named instead. */
  backgroundChars: 36_000,
  /** A list of changed files in that, and one that the executor asks for. The rest are counted. */
  fileListChars: 4000,
  askedFileListChars: 20_000,
  /** So many of the user's uncommitted files are named to an executor. The rest are counted. */
  uncommittedFiles: 50,
  /** Runs that are done or ended, and still stored. Unfinished ones do not count. */
  finishedRuns: 100,
  /** An unfinished run in which nothing has happened for this long is no longer stored. */
  abandonedRunDays: 90,
  /** How long a run keeps trying a step of its own that failed. */
  retryMinutes: 10,
  /** How long `plans.watch` is held when nothing changes. */
  watchSeconds: 120,
  /** In one checkpoint. */
  checkpointFiles: 200_000,
  /** A checkout with more files is looked at around each turn, and not around each command. */
  closelyWatchedFiles: 50_000,
  checkpointFileBytes: 250_000_000,
  /** Of all checkpoints together. */
  checkpointDiskBytes: 10_000_000_000,
  /** How long an executor's command or edit waits for a checkpoint. */
  checkpointWaitSeconds: 60,
  /** A diff with more changed lines or bytes is sent only on request. */
  diffLinesAtOnce: 2000,
  diffBytesAtOnce: 256 * 2 ** 10,
  /** And one with more than these not at all. */
  diffLines: 50_000,
  diffBytes: 8 * 2 ** 20,
  commitMessageChars: 10_000,
  branchChars: 200,
  /** How long one call of the user's git may take, which may wait for a passphrase. */
  gitMinutes: 10,
  /** Of each list of files that the planner gets. It is told how many more there are. */
  assessedFiles: 500,
} as const

export function countChars(text: string): number {
  return Array.from(text).length
}
