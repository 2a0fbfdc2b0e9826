/** What tests choose and expect, under the names that the running line gives it. */
import { byLine } from './line.ts'

/** The default model. */
export const PLANNER = byLine({ '0.2': 'deepseek-flash', 'rc.8': 'deepseek-v4-flash' })
export const PLANNER_NAME = byLine({ '0.2': 'DeepSeek-V4.1-Flash', 'rc.8': 'DeepSeek-V4-Flash' })
export const PRO = { provider: 'deepseek-official', model: 'deepseek-v4-pro', effort: 'max' }

/** The preset whose tools are called from programs. */
export const CODE_PRESET = byLine({ '0.2': 'ptc', 'rc.8': 'code' })

/** What DSH itself puts on the review card, in English. */
export const NATIVE_BUTTONS = byLine({
  '0.2': ['Approve', 'Request changes', 'View full plan'],
  'rc.8': ['Approve', 'Chat about it', 'Refuse'],
})

/** Places in DSH for the faults `fail`, `hold` and `ignore`. */
export const CREATE = { path: byLine({ '0.2': 'sessionController.create', 'rc.8': 'apiProxy.sessions.create' }) }
export const SEND = { path: 'agent.followup' }

/** The part of an `execute` request that picks each route. */
export const ROUTES = {
  'in place': { route: 'in-place' },
  'summary': { route: 'compact', mode: 'summary' },
  'instant': { route: 'compact', mode: 'instant' },
  'fresh': { route: 'fresh' },
}

export const refusal = (code: string, details = {}) => ({ ok: false, failure: { code, ...details } })

/** For a provider's `retry-after`, in seconds. rc.8 reads only whole ones. */
export const SHORTEST_DELAY = byLine({ '0.2': 0.01, 'rc.8': 1 })
