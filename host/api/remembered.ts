/** A workspace's remembered choices, as far as DSH still has what they name. */
import { type Catalog, type Choices, type DialogData, listedModel, type Preset, type Status } from '../contract.ts'
import type { Session } from '../dsh/port.ts'
import type { Services } from '../services.ts'

export function initialChoices(
  own: Choices,
  choices: Choices | undefined,
  catalog: Catalog,
  presets: Preset[],
): Pick<DialogData, 'initial' | 'remembered'> {
  if (!choices) return { initial: own, remembered: null }
  const initial = { ...choices }
  const gone: ('model' | 'effort' | 'preset')[] = []
  const { provider, model, effort } = choices.model
  const listed = listedModel(catalog, choices.model)
  if (!listed) {
    gone.push('model')
    initial.model = own.model
  } else if (effort !== undefined && !listed.efforts.some(({ id }) => id === effort)) {
    gone.push('effort')
    initial.model = { provider, model }
  }
  if (!presets.some(({ id, broken }) => id === choices.preset && broken === null)) {
    if (choices.preset !== null) gone.push('preset')
    initial.preset = own.preset
  }
  return { initial, remembered: { choices, gone } }
}

export async function usualChoices(
  { dsh, preferences }: Pick<Services, 'dsh' | 'preferences'>,
  session: Session,
): Promise<Status['usual']> {
  const choices = preferences.remembered(session.location().project)
  if (!choices) return undefined
  const [catalog, presets] = await Promise.all([dsh.catalog(), dsh.presets()])
  const { gone } = initialChoices(choices, choices, catalog, presets).remembered!
  if (gone.some(choice => choice !== 'preset' || choices.route === 'fresh')) return undefined
  return { choices, modelName: listedModel(catalog, choices.model)!.name }
}
