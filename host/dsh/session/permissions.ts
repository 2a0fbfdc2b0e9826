import type { Context } from '@deepseek-ai/cordis'
import type { Permission } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import { REVIEWED_PERMISSION } from '../port.ts'
import { find, need } from '../runtime/services.ts'
import type { Agent, LogEvent } from '../runtime/shapes.ts'

export function permissionsIn(ctx: Context): Permission[] {
  return find(ctx, 'permissionPresets')?.names.map(id => named(ctx, id)) ?? []
}

export function defaultPermissionIn(ctx: Context): Permission | null {
  const presets = find(ctx, 'permissionPresets')
  return presets ? named(ctx, presets.defaultPreset) : null
}

function named(ctx: Context, id: string): Permission {
  const { sandbox, approval } = need(ctx, 'permissionPresets').resolve(id)
  return { id, sandbox, approval }
}

export function permissionOf(ctx: Context, agent: Agent): Permission | null {
  const presets = find(ctx, 'permissionPresets')
  if (!presets) return null
  const id = presets.current(agent.session)
  return presets.names.includes(id) ? named(ctx, id) : { id, ...settingsIn(agent.session.snapshotEvents()) }
}

/** DSH logs both settings when it creates a session. Were one absent, the narrowest value is the safe reading. */
function settingsIn(events: readonly LogEvent[]): Omit<Permission, 'id'> {
  const sandbox = events.findLast(({ type }) => type === 'sandbox/mode')?.data as { mode: string } | undefined
  const approval = events.findLast(({ type }) => type === 'approval/policy')?.data as { policy: string } | undefined
  return { sandbox: sandbox?.mode ?? 'read-only', approval: approval?.policy ?? 'ask' }
}

const PERMISSION_EVENTS = ['permission/preset', 'sandbox/mode', 'approval/policy']

export function permissionAt(ctx: Context, agent: Agent, seq: number): Permission | null {
  const changes = agent.session.snapshotEvents().filter(({ type }) => PERMISSION_EVENTS.includes(type))
  const before = changes.filter(event => event.seq <= seq)
  if (before.length === changes.length || !find(ctx, 'permissionPresets')) return permissionOf(ctx, agent)
  const settings = settingsIn(before)
  const name = (before.findLast(({ type }) => type === 'permission/preset')?.data as { preset: string } | undefined)
    ?.preset
  const fits = ({ id, sandbox, approval }: Permission): boolean =>
    id === name && sandbox === settings.sandbox && approval === settings.approval
  // Without its name, the reviewed preset would be carried as full access.
  const isNamed = name !== undefined && (name === REVIEWED_PERMISSION || permissionsIn(ctx).some(fits))
  return { id: isNamed ? name : 'custom', ...settings }
}

export function setPermissionOf(ctx: Context, agent: Agent, { id, sandbox, approval }: Permission): void {
  // By value, not by name: a preset may have been widened since it was shown.
  if (
    permissionsIn(ctx).some(preset => preset.id === id && preset.sandbox === sandbox && preset.approval === approval)
  ) {
    need(ctx, 'permissionPresets').set(agent.session, id)
    return
  }
  if (id === REVIEWED_PERMISSION) throw new Refusal('permission-unavailable', { detail: id })
  agent.session.append('sandbox/mode', { mode: sandbox })
  agent.session.append('approval/policy', { policy: approval })
}
