/** Localized names for what DSH ships. Anything else keeps the name that its owner gave it. */
import type { TFunction } from 'i18next'
import type { Model, PlanStatus } from '../../host/contract.ts'

const PRESETS = ['standard', 'code', 'ptc', 'minimal', 'cordis'] as const
const EFFORTS = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const
const PERMISSIONS = ['read-only', 'workspace-write', 'danger-full-access', 'custom'] as const

export function presetName(t: TFunction, id: string, otherwise = id) {
  const known = PRESETS.find(preset => preset === id)
  return known ? t(`presets.${known}`) : otherwise
}

/** No `id` means the provider's default. A provider's own name for a level stays. */
export function effortName(t: TFunction, id: string | undefined, name = id) {
  const known = EFFORTS.find(effort => effort === name?.toLowerCase())
  return known ? t(`efforts.${known}`) : (name ?? t('model.defaultEffort'))
}

/** For a select, where '' is the provider's default. */
export function effortOptions(t: TFunction, efforts: Model['efforts']) {
  return [
    { value: '', label: t('model.defaultEffort') },
    ...efforts.map(({ id, name }) => ({ value: id, label: effortName(t, id, name) })),
  ]
}

/** A model with the effort that it runs on. */
export function choiceName(t: TFunction, model: Model, effort: string | undefined) {
  return effort
    ? `${model.name} · ${effortName(t, effort, model.efforts.find(({ id }) => id === effort)?.name)}`
    : model.name
}

export function startsOnName(t: TFunction, model: PlanStatus['startsOn']) {
  return model?.effort ? `${model.name} · ${effortName(t, model.effort)}` : model?.name
}

/** For a button, where most models would otherwise begin with the same word. */
export const shortModelName = (name: string) => name.replace(/^DeepSeek[- ](?=V\d)/i, '')

export function permissionName(t: TFunction, id: string) {
  const known = PERMISSIONS.find(permission => permission === id)
  return known ? t(`permissions.${known}`) : id
}
