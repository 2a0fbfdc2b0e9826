/** Which way to run a plan we recommend. docs/reference.md has the rule as a table. */
import { LIMITS, type CompactionMode, type DialogData, type Estimate } from '../../host/contract.ts'
import type { RunChoices } from './choices.ts'
import { forecastOf, type Executor, type Forecast } from './forecast.ts'

/** A start above this share of the window leaves the work itself too little room. */
const ROOMY_SHARE = 0.4
/** So does one above this share of where automatic compaction starts. The two agree at DSH's usual 80%. */
const ROOMY_SHARE_OF_THRESHOLD = 0.5
/** Stands in for a window that the provider does not report. */
const COMMON_WINDOW = 128_000
/** However large the window, every later request carries the history along. */
const LONG_HISTORY = 200_000
/** Above this, reading the history without a cache is worth avoiding. */
const LONG_UNCACHED = 50_000
/** Leaving history behind is worth it only if no more than this share remains. */
const WORTHWHILE_SHARE = 2 / 3
/** A way that saves no more than this hardly differs from running in place. */
const SMALL_SAVING = 10_000
/** A plan shorter than this probably leans on the conversation. */
const BRIEF_PLAN = 300
const LARGE_PLAN = { phases: 3, files: 20, tokens: 3000 }

/** A start that the model cannot take, or that DSH would compact at once. */
type Excess = 'tooLarge' | 'pastThreshold'

export interface Advice {
  way: keyof Forecast['tokens'] | 'phases'
  reason:
    | 'manyFiles'
    | 'longPlan'
    | 'images'
    | 'thinking'
    | 'cached'
    | 'light'
    | 'instant'
    | 'summary'
    | 'fresh'
    | 'smallest'
    | 'noAlternative'
  /** What is wrong with running in place, for the reasons that compare with it. */
  burden?: Excess | 'crowded' | 'long' | 'nearThreshold' | 'uncached'
  /** What is wrong with the recommended way all the same. */
  caveat?: Excess
}

/** Whether the window is small enough, for this start, to be worth a mention. */
export const crowds = (tokens: number, contextWindow: number): boolean => tokens > contextWindow * ROOMY_SHARE

export function excessOf(start: number, { contextWindow, threshold }: Forecast): Excess | undefined {
  if (start > (contextWindow ?? Infinity)) return 'tooLarge'
  return start >= (threshold ?? Infinity) ? 'pastThreshold' : undefined
}

/** Why a start leaves the work too little room, if it does. */
function crampOf(start: number, forecast: Forecast): Advice['burden'] {
  const { contextWindow, threshold } = forecast
  const excess = excessOf(start, forecast)
  if (excess) return excess
  if (crowds(start, contextWindow ?? COMMON_WINDOW)) return contextWindow === null ? 'long' : 'crowded'
  if (start > LONG_HISTORY) return 'long'
  return start > (threshold ?? Infinity) * ROOMY_SHARE_OF_THRESHOLD ? 'nearThreshold' : undefined
}

/** Keeps as much of the history as is cheap to keep and leaves room to work. */
function bestWay(forecast: Forecast): Advice {
  const { tokens, cached, contextWindow, obstacle, plan } = forecast
  const inPlace = tokens['in-place']
  const size = (way: keyof typeof tokens) => tokens[way] ?? Infinity
  const lasts = (way: keyof typeof tokens) =>
    size(way) <= (contextWindow ?? COMMON_WINDOW) && !excessOf(size(way), forecast)

  if (plan.phases >= LARGE_PLAN.phases && plan.phases <= LIMITS.phases && lasts('fresh')) {
    if (plan.files >= LARGE_PLAN.files) return { way: 'phases', reason: 'manyFiles' }
    if (plan.tokens >= LARGE_PLAN.tokens) return { way: 'phases', reason: 'longPlan' }
  }
  if (obstacle && tokens.fresh !== null) return { way: 'fresh', reason: obstacle }

  const cramp = crampOf(inPlace, forecast)
  if (!cramp && inPlace - cached <= LONG_UNCACHED) return { way: 'in-place', reason: cached > 0 ? 'cached' : 'light' }

  const burden = cramp ?? 'uncached'
  const helps = (way: keyof typeof tokens) => size(way) <= inPlace * WORTHWHILE_SHARE && lasts(way)
  const suffices = (mode: CompactionMode) => helps(mode) && !crampOf(size(mode), forecast)
  if (suffices('instant')) return { way: 'instant', reason: 'instant', burden }
  if (suffices('summary') && plan.tokens < BRIEF_PLAN) return { way: 'summary', reason: 'summary', burden }
  if (helps('fresh')) return { way: 'fresh', reason: 'fresh', burden }

  const smallest = (['in-place', 'instant', 'summary', 'fresh'] as const).reduce((best, way) =>
    size(way) < size(best) ? way : best,
  )
  if (helps(smallest) || (!lasts('in-place') && smallest !== 'in-place'))
    return { way: smallest, reason: 'smallest', burden }
  return { way: 'in-place', reason: 'noAlternative' }
}

export function advise(forecast: Forecast): Advice {
  const advice = bestWay(forecast)
  const caveat = excessOf(forecast.tokens[advice.way === 'phases' ? 'fresh' : advice.way]!, forecast)
  return caveat ? { ...advice, caveat } : advice
}

/** Whether the history is so small that comparing the ways' sizes would help no one choose. */
export function hardlyDiffer(forecast: Forecast): boolean {
  const inPlace = forecast.tokens['in-place']
  const smallest = Math.min(...Object.values(forecast.tokens).map(tokens => tokens ?? Infinity))
  return inPlace <= LONG_UNCACHED && inPlace - smallest <= SMALL_SAVING && !crampOf(inPlace, forecast)
}

export interface Outlook {
  forecast: Forecast
  /** None for a text that has run already. */
  advice: Advice | undefined
}

export function outlookOf(estimate: Estimate, data: DialogData, executor: Executor): Outlook {
  const forecast = forecastOf(estimate, executor, data.historyHasImages)
  return { forecast, advice: data.ranBefore ? undefined : advise(forecast) }
}

/** Selects the recommended way of compacting, unless the user has chosen one. */
export function following(advice: Advice | undefined, choices: RunChoices): RunChoices {
  const way = advice?.way
  return !choices.modeChosen && (way === 'instant' || way === 'summary') ? { ...choices, mode: way } : choices
}
