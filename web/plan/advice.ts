/** Which way to run a plan we recommend. docs/advice.md has the rule as a table. */
import { LIMITS, type CompactionMode, type DialogData, type Estimate } from '../../host/contract.ts'
import type { RunChoices } from './choices.ts'
import { forecastOf, type Executor, type Forecast } from './forecast.ts'

/** A start above this share of the window leaves the work itself too little room. */
const ROOMY_SHARE = 0.4
/** Stands in for a window that the provider does not report. */
const COMMON_WINDOW = 128_000
/** However large the window, every later request carries the history along. */
const LONG_HISTORY = 200_000
/** Above this, reading the history without a cache is worth avoiding. */
const LONG_UNCACHED = 50_000
/** Leaving history behind is worth it only if no more than this share remains. */
const WORTHWHILE_SHARE = 2 / 3
/** A plan shorter than this probably leans on the conversation. */
const BRIEF_PLAN = 300
const LARGE_PLAN = { phases: 3, files: 20, tokens: 3000 }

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
  burden?: 'crowded' | 'long' | 'uncached'
}

/** Whether the window is small enough, for this start, to be worth a mention. */
export const crowds = (tokens: number, contextWindow: number): boolean => tokens > contextWindow * ROOMY_SHARE

/** Keeps as much of the history as is cheap to keep and leaves room to work. */
export function advise({ tokens, cached, contextWindow, obstacle, plan }: Forecast): Advice {
  const inPlace = tokens['in-place']
  const window = contextWindow ?? COMMON_WINDOW
  const size = (way: keyof typeof tokens) => tokens[way] ?? Infinity

  if (plan.phases >= LARGE_PLAN.phases && plan.phases <= LIMITS.phases && size('fresh') <= window) {
    if (plan.files >= LARGE_PLAN.files) return { way: 'phases', reason: 'manyFiles' }
    if (plan.tokens >= LARGE_PLAN.tokens) return { way: 'phases', reason: 'longPlan' }
  }
  if (obstacle && tokens.fresh !== null) return { way: 'fresh', reason: obstacle }

  const roomy = (start: number) => !crowds(start, window) && start <= LONG_HISTORY
  if (roomy(inPlace) && inPlace - cached <= LONG_UNCACHED)
    return { way: 'in-place', reason: cached > 0 ? 'cached' : 'light' }

  const burden = contextWindow !== null && crowds(inPlace, window) ? 'crowded' : roomy(inPlace) ? 'uncached' : 'long'
  const helps = (way: keyof typeof tokens) => size(way) <= Math.min(inPlace * WORTHWHILE_SHARE, window)
  const suffices = (mode: CompactionMode) => helps(mode) && roomy(size(mode))
  if (suffices('instant')) return { way: 'instant', reason: 'instant', burden }
  if (suffices('summary') && plan.tokens < BRIEF_PLAN) return { way: 'summary', reason: 'summary', burden }
  if (helps('fresh')) return { way: 'fresh', reason: 'fresh', burden }

  const smallest = (['in-place', 'instant', 'summary', 'fresh'] as const).reduce((best, way) =>
    size(way) < size(best) ? way : best,
  )
  if (helps(smallest) || (inPlace > window && smallest !== 'in-place'))
    return { way: smallest, reason: 'smallest', burden }
  return { way: 'in-place', reason: 'noAlternative' }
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
