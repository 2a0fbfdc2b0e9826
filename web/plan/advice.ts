import type { Route } from '../../host/contract.ts'

/** A start above this share of the window leaves the work itself too little room. */
const ROOMY_SHARE = 0.4
/** Stands in for a window that the provider does not report. */
const COMMON_WINDOW = 128_000
/** Above this, rereading the history without the planner's prompt cache is worth avoiding. */
const COLD_READ_TOKENS = 50_000
/** Compaction is worth its trouble only if no more than this share remains. */
const WORTHWHILE_SHARE = 0.7

export interface Situation {
  /** Starting tokens by route; null where the route is unavailable. */
  tokens: { 'in-place': number } & Record<Route, number | null>
  contextWindow: number | null
  modelChanged: boolean
  /** The history has images that the chosen model cannot take. */
  imagesInTheWay: boolean
}

export interface Advice {
  route: Route
  reason: 'roomy' | 'crowded' | 'coldCache' | 'stillCrowded' | 'images' | 'noAlternative'
}

/** Recommends the route that keeps the most history while leaving room to work. */
export function advise({ tokens, contextWindow, modelChanged, imagesInTheWay }: Situation): Advice {
  const { 'in-place': inPlace, compact, fresh } = tokens
  if (imagesInTheWay && fresh !== null) return { route: 'fresh', reason: 'images' }

  const window = contextWindow ?? COMMON_WINDOW
  const roomy = window * ROOMY_SHARE
  const coldCache = modelChanged && inPlace > COLD_READ_TOKENS
  if (inPlace <= roomy && !coldCache) return { route: 'in-place', reason: 'roomy' }

  const onlyOthersFit = inPlace > window && Math.min(compact ?? Infinity, fresh ?? Infinity) <= window
  const worthwhile = onlyOthersFit ? window : inPlace * WORTHWHILE_SHARE
  const helps = (after: number | null): after is number => after !== null && after <= worthwhile
  const reason = inPlace > roomy ? 'crowded' : 'coldCache'
  if (helps(compact) && (compact <= roomy || !helps(fresh))) return { route: 'compact', reason }
  if (helps(fresh)) return { route: 'fresh', reason: reason === 'crowded' ? 'stillCrowded' : reason }
  return { route: 'in-place', reason: 'noAlternative' }
}
