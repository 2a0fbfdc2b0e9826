/** Localized names for what DSH ships. Anything else keeps the name that its owner gave it. */
import type { TFunction } from 'i18next'

const PRESETS = ['standard', 'code', 'ptc', 'minimal', 'cordis'] as const
const PERMISSIONS = ['read-only', 'workspace-write', 'danger-full-access', 'custom'] as const

export function presetName(t: TFunction, id: string, otherwise = id) {
  const known = PRESETS.find(preset => preset === id)
  return known ? t(`presets.${known}`) : otherwise
}

export function permissionName(t: TFunction, id: string) {
  const known = PERMISSIONS.find(permission => permission === id)
  return known ? t(`permissions.${known}`) : id
}
