import type { Failure } from './errors.ts'
import type { Language, ModelChoice, ReviewRef } from './requests.ts'
import type { Route } from './results.ts'
import type { OtherRun, OwnPhase } from './progress.ts'
import type { RunRef } from './progress.ts'
import type { CompactionMode } from './settings.ts'

export const COMMANDS = {
  /** Answers with an `open` card; the tab that ran it opens the dialog. */
  open: 'great-plan',
  compact: 'great-plan-compact',
  execute: 'great-plan-execute',
  /** Not a command that anyone can run: the name on the cards that the host writes by itself. */
  link: 'great-plan-link',
} as const

interface Start {
  review: ReviewRef
  title: string
  /** Where the plan runs. */
  sessionId: string
  note: string
  language: Language
  /** In the executor of a whole plan: what it was told of its task, beside the plan. */
  brief?: string
}

/** A command result. Cards stay in session logs for good, so a field is never removed or given a new meaning. */
export type Card =
  /**
   * In the planner. `request` is the digest of the request that started the plan; `revision` is the user's text, if that
   * ran. `phases` is how many there are. Only a run after the plan's first has `run`.
   */
  | (Start & {
      kind: 'started'
      route: Route
      model: ModelChoice
      request: string
      modelName?: string
      revision?: string
      /** The check of a plan that runs in the planner's own session. */
      check?: string
      phases?: number
      run?: RunRef
    })
  /**
   * In a fresh session: it came from `review.sessionId`. `planAt` is the plan's span in the first message, and
   * `wordsAt` are those that quote the user.
   */
  | (Start & {
      kind: 'received'
      deliveryId: string
      planAt: [start: number, end: number]
      wordsAt?: [start: number, end: number][]
      run?: RunRef
      phase?: OwnPhase
      /** Without phases, it has a check, and so ends with a report too. */
      checked?: boolean
    })
  /** In the planner: approved but not started. Retry applies only while the status still says so. */
  | { kind: 'stalled'; review: ReviewRef; title: string; failure: Failure }
  /** In a session that a hand-off left empty. */
  | { kind: 'undelivered'; review: ReviewRef; title: string }
  /**
   * Records a plan from a file, or without a `path` from an answer, so that it can be named and run like a reviewed
   * one. It is not drawn.
   */
  | { kind: 'offered'; callId: string; plan: string; path?: string; writtenAt: number }
  /**
   * The user went back to the submitted plan. These, offered since and never run, no longer count as plans of the log.
   * It is not drawn.
   */
  | { kind: 'set-aside'; plans: ReviewRef[] }
  /** The user sent their edit to a plan that had started without it. It is not drawn. */
  | { kind: 'amended'; revision: string }
  | { kind: 'released' }
  | { kind: 'open'; review: ReviewRef; title: string }
  | { kind: 'compacted'; mode: CompactionMode; before: number; after: number }
  /** The result of `/great-plan-execute`. `beside` are the other runs that were at work in the directory. */
  | { kind: 'executed'; sessionId: string; warnings: Failure[]; beside?: OtherRun[] }
  /** DSH folds away a card that was written `inTurn`. */
  | { kind: 'failed'; failure: Failure; inTurn?: true }

const MARK = '\ngreat-plan/1 '

/** DSH shows the first line as it is when the plugin is gone. */
export function writeCard(card: Card): string {
  return `${plainLine(card)}${MARK}${JSON.stringify(card)}`
}

/** Undefined for text that is not one of our cards, such as DSH's own "command aborted". */
export function readCard(text: string | undefined): Card | undefined {
  const start = text?.lastIndexOf(MARK) ?? -1
  return text === undefined || start < 0 ? undefined : (JSON.parse(text.slice(start + MARK.length)) as Card)
}

function plainLine(card: Card): string {
  switch (card.kind) {
    case 'started':
      return card.route === 'fresh' ? `The plan runs in session ${card.sessionId}.` : 'The plan runs here.'
    case 'received':
      return `The plan came from session ${card.review.sessionId}.`
    case 'stalled':
      return 'The plan is approved but not started.'
    case 'undelivered':
      return `A plan from session ${card.review.sessionId} did not arrive here.`
    case 'offered':
      return `A plan was taken from ${card.path ?? 'an answer'}.`
    case 'set-aside':
      return 'The submitted plan was chosen again.'
    case 'amended':
      return 'The plan goes on as the user edited it.'
    case 'released':
      return 'The plan is no longer kept through compaction.'
    case 'open':
      return `Latest plan: ${card.title}`
    case 'compacted':
      return `Compacted from about ${card.before} tokens to ${card.after}.`
    case 'executed':
      return `The plan runs in session ${card.sessionId}.`
    case 'failed':
      return `Not done: ${card.failure.code}.`
  }
}
