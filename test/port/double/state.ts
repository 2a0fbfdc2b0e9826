/** The services that keep state about sessions. */
import { stat } from 'node:fs/promises'
import { type Agent, initiator } from './agent.ts'
import { message, Session, textBlock } from './session.ts'

const PERMISSIONS: Record<string, { sandbox: string, approval: string }> = {
  'read-only': { sandbox: 'read-only', approval: 'ask' },
  'workspace-write': { sandbox: 'workspace-write', approval: 'ask' },
  'danger-full-access': { sandbox: 'danger-full-access', approval: 'never' },
  // Listed only while the plugin that reviews each call is loaded. Nothing else confines it.
  auto: { sandbox: 'danger-full-access', approval: 'ask' },
}

/** packages/interaction/permission-presets/src/index.ts. `current` takes the session, where rc.8 takes its events. */
export const permissionPresets = {
  names: Object.keys(PERMISSIONS).filter(name => name !== 'auto'),
  defaultPreset: 'workspace-write',
  resolve: (name: string) => PERMISSIONS[name]!,
  current: (session: Session) => Object.entries(PERMISSIONS).find(([name, { sandbox, approval }]) => (
    sandbox === session.last('sandbox/mode').mode && approval === session.last('approval/policy').policy
    && (name !== 'auto' || session.last('permission/preset').preset === name)
  ))?.[0] ?? 'custom',
  set(session: Session, name: string) {
    session.append('permission/preset', { preset: name })
    session.append('sandbox/mode', { mode: PERMISSIONS[name]!.sandbox })
    session.append('approval/policy', { policy: PERMISSIONS[name]!.approval })
  },
}

/** packages/goal/goal/src/index.ts and packages/goal/goal-round-driver/src/index.ts. */
export const goals = {
  get: (agent: Agent) => agent.session.last('goal/change')?.goal,
  create(agent: Agent, { objective }: { objective: string }) {
    agent.session.append('goal/change', { goal: { id: crypto.randomUUID(), revision: 1, objective, phase: 'active' } })
    // A goal is born active, and gets a round as soon as the agent is idle.
    void agent.whenIdle().then(() => {
      if (goals.get(agent).phase === 'active') agent.followup(message('user', [textBlock(objective)], { kind: 'goal' }))
    })
    return goals.get(agent)
  },
  pause(agent: Agent) {
    agent.session.append('goal/change', { goal: { ...goals.get(agent), revision: 2, phase: 'paused' } })
    // Unless the agent pauses the goal itself, that stops its turn.
    if (initiator.getStore() !== agent) agent.cancel({ kind: 'user' }, { keepInbox: true })
  },
}

/** packages/session/working-directory/src/index.ts. A move leaves the header, and with it the project, as it is. */
export const workingDirectory = {
  get: (session: Session) => session.last('working-directory/change')?.cwd ?? session.header.cwd,
  async set(agent: Agent, cwd: string) {
    await stat(cwd)
    agent.session.append('working-directory/change', { cwd })
    agent.inject(message('user', [textBlock(`Now working in ${cwd}.`)], { kind: 'working-directory' }))
  },
}

export const PRESETS = ['standard', 'ptc', 'cordis', 'minimal']

/** packages/preset/agent-preset-registry/src/index.ts. Plan mode and compaction are reachable only through here. */
export function agentPresets(isolated: Record<string, object>) {
  const presets = {
    leases: 0,
    list: async () => PRESETS.map(id => ({ id })),
    composedPreset: (scope: Agent['ctx']) => scope.preset,
    serviceFor: (agent: Agent, name: string) => (agent.ctx.preset === 'minimal' && name !== 'compaction' ? undefined : isolated[name]),
    async acquireScope(preset: string) {
      if (!PRESETS.includes(preset)) throw new Error(`Unknown agent preset: ${preset}`)
      presets.leases++
      return { key: { preset }, [Symbol.asyncDispose]: async () => void presets.leases-- }
    },
  }
  return presets
}

/** packages/storage/storage-domain/src/domain.ts. `disk` outlives the host. */
export function storageDomain(disk: Map<string, Map<string, unknown>>) {
  return {
    open: async ({ name }: { name: string }) => ({
      close: async () => {},
      table(table: string) {
        const records = disk.get(`${name}/${table}`) ?? new Map()
        disk.set(`${name}/${table}`, records)
        return {
          get: (key: string) => records.get(key),
          entries: () => [...records].values(),
          // A write shows only once it is durable.
          put: (key: string, value: unknown) => new Promise(setImmediate).then(() => void records.set(key, JSON.parse(JSON.stringify(value)))),
          delete: (key: string) => new Promise(setImmediate).then(() => records.delete(key)),
        }
      },
    }),
  }
}
