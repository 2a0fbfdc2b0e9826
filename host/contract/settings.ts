export type CompactionMode = 'instant' | 'summary'

export interface Settings {
  /** "Inject brainstorming prompt" */
  brainstorming: boolean
  /** "Inject unlimited token budget prompt": in plan mode, and in a fresh session's first message. */
  unlimitedBudget: boolean
  /** "Include original user instructions" */
  includeInstructions: boolean
  /** "Include runtime context in Minimal mode" */
  includeRuntimeContext: boolean
  /** Store the plan as a paused goal on a fresh session. */
  pausedGoal: boolean
  /** Show "Approve in new session" on the card. */
  oneClick: boolean
  /** Put the plan back when compaction takes it out of the executor's context. */
  keepPlan: boolean
  compactionMode: CompactionMode
  /** A check's time limit. */
  checkMinutes: number
  /** Keep the project's files before and after each attempt. */
  checkpoints: boolean
}

export const DEFAULT_SETTINGS: Readonly<Settings> = {
  brainstorming: true,
  unlimitedBudget: true,
  includeInstructions: true,
  includeRuntimeContext: true,
  pausedGoal: true,
  oneClick: false,
  keepPlan: true,
  compactionMode: 'summary',
  checkMinutes: 10,
  checkpoints: true,
}
