/** The host's estimate, redone for the model and the note that the user has chosen. */
import {
  NO_THINKING,
  promptChanges,
  sameModel,
  tokensInPlace,
  type CompactionMode,
  type Estimate,
  type EstimateBasis,
  type LastRequest,
  type Model,
  type ModelChoice,
  type PlanShape,
} from '../../host/contract.ts'

/** DeepSeek keeps an unused cache for a few hours at the least. */
const CACHE_LIFETIME_MS = 2 * 60 * 60 * 1000

export type CacheMiss = 'otherModel' | 'compacted' | 'promptRewritten' | 'otherEffort' | 'expired'

export interface Forecast {
  /** The executor's first request; null where that way is unavailable. */
  tokens: { 'in-place': number } & Record<CompactionMode | 'fresh', number | null>
  /** How much of it the provider has probably cached, in place. Every other way reads all anew. */
  cached: number
  /** Why that is nothing, if there is more to say than that no request was made. */
  cacheMiss: CacheMiss | undefined
  instantHidesNothing: boolean
  instantFiles?: Estimate['instantFiles']
  /** The history is no longer than its summary would probably be. */
  summarySavesNothing: boolean
  contextWindow: number | null
  /** Where automatic compaction starts on the chosen model. Null if it does not, or if that is not known. */
  threshold: number | null
  /** Why the chosen model may not be able to continue this session. */
  obstacle: 'images' | 'thinking' | undefined
  plan: PlanShape
}

export interface Executor {
  model: Model
  choice: ModelChoice
  note: string
}

export function forecastOf(estimate: Estimate, { model, choice, note }: Executor, historyHasImages: boolean): Forecast {
  const { basis } = estimate
  const last = basis.lastRequest
  const executor = { ...choice, effort: choice.effort ?? model.defaultEffort }
  const appendsPrompt = model.appendsPrompt ?? false
  const noteTokens = note.trim() === '' ? 0 : basis.note.frame + Math.round(note.length * basis.note.perChar)
  const withNote = (tokens: number | null) => (tokens === null ? null : tokens + noteTokens)
  const inPlace = tokensInPlace(basis, executor, appendsPrompt)
  const instantHidesNothing = estimate.instant === estimate.inPlace
  const cacheMiss = last ? cacheMissOf(last, executor, appendsPrompt) : undefined
  const thinkingInTheWay = last?.callsWithoutThinking && wantsThinkingBack(executor)
  return {
    tokens: {
      'in-place': inPlace + noteTokens,
      'instant': withNote(instantHidesNothing ? inPlace : estimate.instant),
      'summary': withNote(estimate.summaryGuess),
      'fresh': withNote(estimate.fresh),
    },
    cached: last && !cacheMiss ? Math.min(last.tokens, inPlace) : 0,
    cacheMiss,
    instantHidesNothing,
    instantFiles: estimate.instantFiles,
    summarySavesNothing: estimate.summaryGuess !== null && estimate.summaryGuess >= basis.inPlace.rewritten,
    contextWindow: model.contextWindow,
    threshold: thresholdOf(model, basis),
    obstacle: historyHasImages && !model.takesImages ? 'images' : thinkingInTheWay ? 'thinking' : undefined,
    plan: estimate.plan,
  }
}

function thresholdOf(
  { contextWindow, latestThreshold = Infinity }: Model,
  { thresholdPercent }: EstimateBasis,
): number | null {
  // With no room under its cap, DSH waits for an overflow.
  if (contextWindow === null || !thresholdPercent || latestThreshold === 0) return null
  return Math.min(Math.floor(contextWindow * (thresholdPercent / 100)), latestThreshold)
}

/** A cache serves a request only as far as that begins exactly as an earlier one did. */
function cacheMissOf(last: LastRequest, executor: ModelChoice, appendsPrompt: boolean): CacheMiss | undefined {
  if (!sameModel(last.model, executor)) return 'otherModel'
  if (last.compactedSince) return 'compacted'
  if (promptChanges(last, executor) && !appendsPrompt) return 'promptRewritten'
  if (last.model.effort !== executor.effort) return 'otherEffort'
  return last.ageMs > CACHE_LIFETIME_MS ? 'expired' : undefined
}

/** When it thinks, DeepSeek asks for the thinking behind every earlier tool call. */
function wantsThinkingBack({ provider, model, effort = NO_THINKING }: ModelChoice): boolean {
  return effort !== NO_THINKING && /deepseek/i.test(provider + model)
}
