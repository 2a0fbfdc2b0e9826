import type { ModelChoice } from './requests.ts'

/** DSH's id for the effort that turns thinking off. */
export const NO_THINKING = 'off'

/**
 * Tokens in the executor's first request, without a note, on the planner's model. Null where the route is unavailable.
 */
export interface Estimate {
  inPlace: number
  /** Equal to `inPlace` when there is nothing to hide. */
  instant: number | null
  /** Absent where Instant is unavailable. */
  instantFiles?: InstantFiles
  /** An upper bound. */
  summary: number | null
  /** With the saved switches. */
  fresh: number | null
  /** After a summary of the usual length, which nobody knows before it is written. */
  summaryGuess: number | null
  /** What the browser needs to redo the figures for another model or a note, without asking again. */
  basis: EstimateBasis
  plan: PlanShape
}

/** What Instant does with the unchanged files that the plan names and the planner read. Each is kept or hidden whole. */
export interface InstantFiles {
  kept: string[]
  hidden: string[]
}

export interface EstimateBasis {
  /**
   * In place, by what DSH does with the system prompt: writes the executor's over it, adds that after the history, or
   * nothing.
   */
  inPlace: { rewritten: number; appended: number; unchanged: number }
  /** A note takes `frame`, and `perChar` for each UTF-16 unit. */
  note: { frame: number; perChar: number }
  /** Null if the session has had no reply yet. */
  lastRequest: LastRequest | null
  /** The share of the window at which automatic compaction starts, unless DSH caps it. Null if it is off here. */
  thresholdPercent?: number | null
}

/** The planner's last request and its reply, which is what a provider would have cached. */
export interface LastRequest {
  /** With the effort that was in force, chosen or not. */
  model: ModelChoice
  tokens: number
  ageMs: number
  /** It was made in plan mode, so the executor gets another system prompt. */
  inPlanMode: boolean
  /** Part of the history has been replaced since. */
  compactedSince: boolean
  /** It was made without thinking, and the context holds tool calls. */
  callsWithoutThinking: boolean
}

export interface PlanShape {
  tokens: number
  /** 0 also if this host cannot run phases. */
  phases: number
  /** How many files and folders it names. */
  files: number
}

/** Whether the executor's system prompt differs from the last one sent. The prompt names the model. */
export function promptChanges(last: LastRequest, executor: ModelChoice): boolean {
  return last.inPlanMode || last.model.model !== executor.model
}

/** `appendsPrompt` is the executor's `Model.appendsPrompt`. */
export function tokensInPlace(
  { inPlace, lastRequest }: EstimateBasis,
  executor: ModelChoice,
  appendsPrompt: boolean,
): number {
  if (!lastRequest || !appendsPrompt || lastRequest.compactedSince) return inPlace.rewritten
  return promptChanges(lastRequest, executor) ? inPlace.appended : inPlace.unchanged
}
