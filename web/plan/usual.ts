/** When one click on the card may run a plan on the remembered choices. */
import { type Choices, type DialogData, type Estimate, listedModel, sameChoice } from '../../host/contract.ts'
import { excessOf } from './advice.ts'
import { forecastOf } from './forecast.ts'
import { type Changes, shapesFreshSession } from './kept-choices.ts'

/** Whether the user has chosen something else in this plan's dialog. */
export function departsFrom(usual: Choices, { model, mode, ...changes }: Changes): boolean {
  const otherModel = model !== undefined && !sameChoice(model, usual.model)
  const otherMode = usual.route === 'compact' && mode !== undefined && mode !== usual.compactionMode
  return otherModel || otherMode || shapesFreshSession(changes)
}

/** Null if the dialog has a warning for the user first. Without an estimate nothing is known against a way. */
export function usualWay(usual: Choices, data: DialogData, estimate: Estimate | undefined, note: string) {
  const { earlierRevision, comments, stale } = data.revising
  const model = listedModel(data.catalog, usual.model)
  if (!model || data.ranBefore || earlierRevision || comments.length > 0 || stale.length > 0) return null

  const { route = 'in-place', compactionMode: mode } = usual
  const forecast = estimate && forecastOf(estimate, { model, choice: usual.model, note }, data.historyHasImages)
  if (forecast) {
    const start = forecast.tokens[route === 'compact' ? mode : route]
    if (excessOf(start ?? 0, forecast) || (forecast.obstacle && route !== 'fresh')) return null
  }

  if (route === 'fresh') return { route, options: { preset: usual.preset ?? undefined } }
  const idle = mode === 'instant' && forecast?.instantHidesNothing
  return route === 'compact' && !idle ? { route, mode } : { route: 'in-place' as const }
}
