/** What is remembered of a start, and when one click on the card may run a plan on that. */
import {
  type Choices,
  type DialogData,
  type Estimate,
  type Feature,
  listedModel,
  type Route,
  sameChoice,
  type Status,
} from '../../host/contract.ts'
import { excessOf } from './advice.ts'
import { initialChoices, type RunChoices } from './choices.ts'
import { forecastOf } from './forecast.ts'
import { type Changes, shapesFreshSession } from './kept-choices.ts'

/** As the card's button names it. */
export type Usual = NonNullable<Status['usual']>

export const SWITCHES = ['unlimitedBudget', 'includeRuntimeContext', 'includeInstructions'] as const

/** Only what the user chose, now or when they last remembered. The rest goes on following Settings and the session. */
export function toRemember(
  route: Route,
  { model, mode, fresh }: RunChoices,
  changes: Changes,
  { remembered, settings }: DialogData,
): Choices {
  const before = remembered?.choices
  const modeIsChosen = route === 'compact' || changes.modeChosen || mode === before?.compactionMode
  const presetIsChosen = changes.fresh?.preset !== undefined || fresh.preset === before?.preset
  const switched = SWITCHES.filter(key => fresh[key] !== settings[key])
  return {
    model,
    route,
    preset: presetIsChosen ? (fresh.preset ?? null) : null,
    ...(modeIsChosen && { compactionMode: mode }),
    ...(switched.length > 0 && { switches: Object.fromEntries(switched.map(key => [key, fresh[key]])) }),
  }
}

/** Whether the user has chosen something else in this plan's dialog. */
export function departsFrom(usual: Choices, { model, mode, ...changes }: Changes): boolean {
  const otherModel = model !== undefined && !sameChoice(model, usual.model)
  const otherMode = usual.route === 'compact' && mode !== undefined && mode !== usual.compactionMode
  return otherModel || otherMode || shapesFreshSession(changes)
}

/** Null if the dialog has a warning for the user first. Without an estimate nothing is known against a way. */
export function usualWay(
  { choices: usual, permission }: Usual,
  data: DialogData,
  estimate: Estimate | undefined,
  note: string,
) {
  const { earlierRevision, comments, stale, file } = data.revising
  const model = listedModel(data.catalog, usual.model)
  if (!model || data.ranBefore || earlierRevision || comments.length > 0 || stale.length > 0 || file) return null

  const { route = 'in-place', compactionMode: mode = data.settings.compactionMode } = usual
  const lacks = (wanted: Feature) => data.unavailable.some(({ feature }) => feature === wanted)
  if ((route === 'compact' && lacks(mode)) || (route === 'fresh' && lacks(route))) return null

  const forecast = estimate && forecastOf(estimate, { model, choice: usual.model, note }, data.historyHasImages)
  const savesNothing = mode === 'instant' ? forecast?.instantHidesNothing : forecast?.summarySavesNothing
  const taken = route === 'compact' && savesNothing ? 'in-place' : route
  if (forecast) {
    const start = forecast.tokens[taken === 'compact' ? mode : taken]
    if (excessOf(start ?? 0, forecast) || (forecast.obstacle && taken !== 'fresh')) return null
  }

  if (taken === 'in-place') return { route: taken }
  if (taken === 'compact') return { route: taken, mode, orInPlace: true }
  const { remembered } = data
  if (!remembered || remembered.gone.length > 0 || remembered.choices.permissionUnknown) return null
  const options = initialChoices(data).fresh
  // The planner's permission may have changed since the button was drawn.
  return options.permission === permission ? { route: taken, options } : null
}
