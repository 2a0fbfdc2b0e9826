export const PLANNER = 'deepseek-v4-flash'
export const PRO = { provider: 'deepseek-official', model: 'deepseek-v4-pro', effort: 'max' }

/** The part of an `execute` request that picks each route. */
export const ROUTES = {
  'in place': { route: 'in-place' },
  'summary': { route: 'compact', mode: 'summary' },
  'instant': { route: 'compact', mode: 'instant' },
  'fresh': { route: 'fresh' },
}

export const refusal = (code: string, details = {}) => ({ ok: false, failure: { code, ...details } })
