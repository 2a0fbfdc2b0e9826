/** A workspace's remembered choices, as far as DSH still has what they name and the session allows it. */
import { type DialogData, listedModel, type RememberedChoices, type Status } from '../contract.ts'
import type { Session } from '../dsh/port.ts'
import { permissionsOf } from '../runs/start/compose.ts'
import type { Services } from '../services.ts'
import { isNarrower } from '../session/permissions.ts'

type Gone = NonNullable<DialogData['remembered']>['gone']

export function initialChoices(
  own: DialogData['initial'],
  choices: RememberedChoices | undefined,
  { catalog, presets, permissions }: Pick<DialogData, 'catalog' | 'presets' | 'permissions'>,
): Pick<DialogData, 'initial' | 'remembered'> {
  if (!choices) return { initial: own, remembered: null }
  const { compactionMode = own.compactionMode, switches, permission } = choices
  const initial = { ...own, compactionMode, switches }
  const gone: Gone = []

  const { provider, model, effort } = choices.model
  const efforts = listedModel(catalog, choices.model)?.efforts
  if (!efforts) gone.push('model')
  else if (effort === undefined || efforts.some(({ id }) => id === effort)) initial.model = choices.model
  else {
    gone.push('effort')
    initial.model = { provider, model }
  }

  if (presets.some(({ id, broken }) => id === choices.preset && broken === null)) initial.preset = choices.preset
  else if (choices.preset !== null) gone.push('preset')

  const [planners] = permissions
  if (permission && (!planners || isNarrower(permission, planners))) {
    // A deployment can redefine a permission, and its name then vouches for nothing.
    const { id, sandbox, approval } = permission
    const isListed = permissions.some(one => one.id === id && one.sandbox === sandbox && one.approval === approval)
    if (isListed) initial.permission = permission
    else gone.push('permission')
  }
  return { initial, remembered: { choices, gone } }
}

const ONLY_FOR_FRESH: Gone = ['preset', 'permission']

export async function usualChoices(
  { dsh, preferences }: Pick<Services, 'dsh' | 'preferences'>,
  session: Session,
): Promise<Status['usual']> {
  const choices = preferences.remembered(session.location().project)
  if (!choices) return undefined
  const [catalog, presets] = await Promise.all([dsh.catalog(), dsh.presets()])
  const permissions = permissionsOf(dsh, session)
  const own = { model: choices.model, preset: null, compactionMode: preferences.settings().compactionMode }
  const { initial, remembered } = initialChoices(own, choices, { catalog, presets, permissions })
  const isFresh = choices.route === 'fresh'
  if (remembered!.gone.some(choice => isFresh || !ONLY_FOR_FRESH.includes(choice))) return undefined
  return {
    choices,
    modelName: listedModel(catalog, choices.model)!.name,
    ...(isFresh && { permission: (initial.permission ?? permissions[0])?.id }),
  }
}
