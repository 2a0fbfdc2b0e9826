import type { Context } from '@deepseek-ai/cordis'
import type { Permission } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Line } from './line.ts'
import { find, need } from './services.ts'
import type { Agent } from './shapes.ts'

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

export function permissionOf(ctx: Context, line: Line, agent: Agent): Permission | null {
  const presets = find(ctx, 'permissionPresets')
  if (!presets) return null
  const id = line.permissionName(agent)
  if (presets.names.includes(id)) return named(ctx, id)

  // DSH logs both settings when it creates a session. Were one absent, the narrowest value is the safe reading.
  const events = line.events(agent.session)
  const sandbox = events.findLast(({ type }) => type === 'sandbox/mode')?.data as { mode: string } | undefined
  const approval = events.findLast(({ type }) => type === 'approval/policy')?.data as { policy: string } | undefined
  return { id, sandbox: sandbox?.mode ?? 'read-only', approval: approval?.policy ?? 'ask' }
}

export function setPermissionOf(ctx: Context, line: Line, agent: Agent, { id, sandbox, approval }: Permission): void {
  // By value, not by name: a preset may have been widened since it was shown.
  if (
    permissionsIn(ctx).some(preset => preset.id === id && preset.sandbox === sandbox && preset.approval === approval)
  ) {
    need(ctx, 'permissionPresets').set(agent.session, id)
    return
  }
  if (id === line.reviewedPermission) throw new Refusal('permission-unavailable', { detail: id })
  agent.session.append('sandbox/mode', { mode: sandbox })
  agent.session.append('approval/policy', { policy: approval })
}
