/** What tests choose and expect, under DSH's names for it. */

/** The default model. */
export const PLANNER = 'deepseek-flash'
export const PLANNER_NAME = 'DeepSeek-V4.1-Flash'
export const PRO = { provider: 'deepseek-official', model: 'deepseek-v4-pro', effort: 'max' }

/** The preset whose tools are called from programs. */
export const CODE_PRESET = 'ptc'

/** What DSH itself puts on the review card, in English. */
export const NATIVE_BUTTONS = ['Approve', 'Request changes', 'View full plan']

/** Places in DSH for the faults `fail`, `hold` and `ignore`. */
export const CREATE = { path: 'sessionController.create' }
export const SEND = { path: 'agent.followup' }

/** The part of an `execute` request that picks each route. */
export const ROUTES = {
  'in place': { route: 'in-place' },
  'summary': { route: 'compact', mode: 'summary' },
  'instant': { route: 'compact', mode: 'instant' },
  'fresh': { route: 'fresh' },
}

export const refusal = (code: string, details = {}) => ({ ok: false, failure: { code, ...details } })

/** For a provider's `retry-after`, in seconds. */
export const SHORTEST_DELAY = 0.01
