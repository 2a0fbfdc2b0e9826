export const ERROR_CODES = [
  // The request
  'bad-request',
  'payload-too-large',
  'note-too-long',
  /** `/great-plan-execute` did not get `<session> <call> <plan hash>`, and there is nothing to retry. */
  'command-usage',
  'command-takes-no-arguments',
  /** This DSH lacks something the action needs; `detail` names it. */
  'unsupported-host',
  'session-not-found',
  /** DSH runs no turn in an archived session. */
  'planner-archived',
  // The review
  'no-plan',
  /** The named review is not the session's latest plan. */
  'plan-changed',
  /** Something else ran the plan first; `sessionId` says where. */
  'already-handled',
  /** The review was dismissed or sent back while the request was under way. Nothing ran. */
  'review-closed',
  /** The review was raised before the plugin loaded, or another plugin keeps it. Only its card can answer. */
  'review-out-of-reach',
  'turn-running',
  /** The plan is approved but not started. Retry it instead. */
  'handoff-unfinished',
  // Checks that leave the review pending
  /** The first message would differ from the one shown. Fetch the preview again. */
  'preview-changed',
  'plan-too-large',
  'model-unavailable',
  'preset-unavailable',
  'permission-unavailable',
  'directory-missing',
  /** The first message has images and the model takes only text. They can be left out. */
  'images-unsupported',
  /** The history has images and the model takes only text. */
  'history-has-images',
  'image-unreadable',
  'storage-failed',
  /** Our storage file cannot be read; `detail` is its path. */
  'storage-damaged',
  /** The record to be changed is damaged or from a later release, and is left as it is; `detail` names it. */
  'record-unreadable',
  // Edits and comments
  'plan-empty',
  'revision-too-long',
  /** The named edit has been replaced or discarded, as in another tab. */
  'revision-changed',
  'comment-too-long',
  'too-many-comments',
  'too-many-line-comments',
  'nothing-to-send',
  // A plan's file, which `detail` names
  'file-missing',
  'file-empty',
  'file-not-text',
  'file-too-long',
  'file-outside',
  'file-is-folder',
  'file-exists',
  /** The session's permission does not allow the write. */
  'file-denied',
  'file-failed',
  /** A turn is running, so the session cannot take the file as its plan. */
  'file-not-opened',
  /** It has changed since the sender last heard of it. Nothing ran. */
  'file-changed',
  // Compaction; the plan is not approved
  'compaction-unavailable',
  'nothing-to-compact',
  'compaction-busy',
  /** The summary failed, was empty, or was no smaller than the history. */
  'summary-failed',
  'compaction-cancelled',
  // A hand-off after its claim
  'stop-failed',
  'create-failed',
  'delivery-failed',
  /** The message may be in the session `sessionId`, so it is not sent again. */
  'delivery-uncertain',
  /** The host stopped in mid-run. */
  'interrupted',
  /** The user has spoken since approving, so the approved message is out of date. The plan can be reopened. */
  'new-instructions',
  'nothing-to-retry',
  /** This plan's run is stored, and this release cannot read it. */
  'receipt-unreadable',
  // After the approval
  /** Approved in place, but the start is not on disk yet. The conversation shows whether it follows. */
  'start-unconfirmed',
  /** The executor began and its first turn failed; `detail` is the provider's reason. */
  'executor-failed',
  // Runs
  'too-many-phases',
  'check-too-long',
  'check-empty',
  'check-log-gone',
  /** `limit` is in MB, and `detail` is the log's path. */
  'check-log-too-large',
  /** The executor's session began no turn. */
  'continue-failed',
  /** The run has used more tokens than its `limit`, so nothing was started. */
  'past-token-limit',
  /** The question has been answered elsewhere, or its turn is over. */
  'question-gone',
  /** DSH asked before the plugin was loaded, so only the chat can answer. */
  'question-out-of-reach',
  'answer-too-long',
  /** Somebody else has written in a test that holds the run, so restoring it would take their lines too. */
  'tests-edited',
  'question-too-long',
  'run-not-found',
  /** The run has moved on, as in another tab. Nothing was done. */
  'run-changed',
  /** The checkpoints hold no change to the file whose diff was asked for. */
  'no-such-change',
  // Editing a run's plan
  /** `detail` has their titles. */
  'started-phase-changed',
  /** The request's phases are not those that have yet to start. */
  'phase-started',
  /** The edit began on a version that is no longer the latest. */
  'plan-edited',
  /** The user has yet to say whether to follow the file as it is now. */
  'plan-file-changed',
  /** A phase that has run, and is waiting again, can be rewritten but must keep its place. `detail` is its title. */
  'tried-phase-moved',
  'too-many-versions',
  // Undoing
  /** The files are no longer as the preview had them. Nothing was done. */
  'files-changed',
  /** It, or a check, is at work in that directory; `sessionId` says where. */
  'executor-at-work',
  'no-checkpoints',
  /** The work was done on the branch that `detail` names, and the checkout is not on that. */
  'other-branch',
  /** The work was done on a detached HEAD, and the checkout is on the branch that `detail` names. */
  'on-a-branch',
  /** The files are as they were. */
  'undo-failed',
  /** Some files are taken back, and could not be put as they were. */
  'undo-incomplete',
  /** An undo of the run that `detail` names still needs its checkpoints. */
  'undo-unfinished',
  /** The run was ended in mid-undo, so only some of the files may have been written. */
  'undo-given-up',
  /** The checkpoints were damaged in mid-undo, so only some of the files may have been written. */
  'undo-damaged',
  // Committing. Each leaves the repository as it was.
  'nothing-to-commit',
  'message-empty',
  'message-too-long',
  /** The commits would differ from those shown. Fetch the preview again. */
  'commits-changed',
  'head-moved',
  /** An executor or a check is at work in that directory; `sessionId` says where. */
  'commit-while-at-work',
  'no-identity',
  /** `detail` is the git command, such as `merge` or `rebase`, that has yet to be finished. */
  'git-in-progress',
  'unmerged-files',
  /** `detail` is the lock's path. */
  'index-locked',
  'branch-invalid',
  /** `detail` is the branch that has this name, or that stands in its way. */
  'branch-taken',
  'no-repository',
  /** The checkout's `.git` leads to the repository at `detail`, which does not name the checkout as its own. */
  'repository-elsewhere',
  'no-sandbox',
  'signing-failed',
  'git-failed',
  // Warnings beside a plan that did start
  /** Its run could not be stored. */
  'run-failed',
  'title-failed',
  'goal-failed',
  'link-failed',
  'remember-failed',
  /** The plan's file says something else than the text that was named, and ran. */
  'file-passed-over',
  'internal',
] as const

export type ErrorCode = (typeof ERROR_CODES)[number]

export interface FailureDetails {
  /** Untranslated text from DSH or a provider, or the name of the thing at fault. */
  detail?: string
  /** The session to link to. */
  sessionId?: string
  limit?: number
  actual?: number
  /** The plan is approved but not started: offer Retry. */
  retryable?: boolean
  /** The summary was written, and was no shorter than the history. */
  noShorter?: true
}

export interface Failure extends FailureDetails {
  code: ErrorCode
}
