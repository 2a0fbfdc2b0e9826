import type { LastRequest } from '../../contract.ts'

/** The model's context, in tokens by the meter's own rule of four characters to one. */
export interface ContextSize {
  /** The system prompts that it holds. */
  prompts: number
  /** The system prompt once plan mode is off. */
  nextPrompt: number
  /** What DSH adds after the history when the prompt changes: the whole next one, or only what differs. */
  promptUpdate: number
  tools: number
  /** All the rest. */
  conversation: number
  /** How much of that came after the last reply. Negative after a compaction. */
  sinceLastRequest: number
  /** The history that precedes the plan. */
  beforePlan: number
  /** What DSH puts in a new session, and puts back after a summary. */
  standing: number
  /** The most that a summary can take. */
  summaryLimit: number
  /** Its `tokens` are the provider's own count, where that is higher. */
  lastRequest: LastRequest | null
  /** `Model.appendsPrompt`, for the model of that request. */
  appendsPrompt: boolean
}
