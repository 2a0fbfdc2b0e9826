/** packages/api/session-controller/src/index.ts, commands.ts and agent.ts. */
import { Agent } from './agent.ts'
import { message, Session } from './session.ts'
import { permissionPresets, PRESETS } from './state.ts'

export interface Workspace {
  id: string
  path: string
  sessionIds: string[]
}

export interface Release {
  /** 0.2.1, whose agents have no `model`. */
  early?: boolean
  /** The version in a session's header. */
  format?: number
}

const remoteError = (code: string) => Object.assign(new Error(code), { code })

export function sessionController(ctx: any, home: string, live: Map<string, Agent>, workspaces: Workspace[], release: Release) {
  function publish(session: Session): Agent {
    const agent = new Agent(ctx, session, !release.early)
    live.set(session.id, agent)
    return agent
  }

  function find(sessionId: string): Agent | undefined {
    const stored = live.has(sessionId) ? undefined : Session.restore(ctx, home, sessionId)
    return stored ? publish(stored) : live.get(sessionId)
  }

  return {
    // A failure is returned here, and thrown everywhere else.
    async resolveAgent(sessionId: string) {
      const agent = find(sessionId)
      return agent ? { agent } : { error: remoteError('session/not-found') }
    },

    async create({ sessionId, workspaceId, cwd, agentPreset = 'standard' }: any) {
      if (workspaceId !== undefined && cwd !== undefined) throw remoteError('gateway/bad-request')
      if (!PRESETS.includes(agentPreset)) throw remoteError('agent-preset/not-found')
      const workspace = workspaces.find(({ id }) => id === workspaceId)
      if (workspaceId !== undefined && !workspace) throw remoteError('workspace/not-found')
      const named = sessionId && find(sessionId)
      if (named && !named.session.last('turn/start')) return { sessionId }
      // Not idempotent: once the named session has started, the same request makes another.
      const id = !sessionId || named ? `session-${crypto.randomUUID()}` : sessionId
      const header = { type: 'session', version: release.format ?? 4, id, cwd: workspace?.path ?? cwd, agentPreset }
      permissionPresets.set(publish(new Session(ctx, home, header)).session, permissionPresets.defaultPreset)
      workspace?.sessionIds.push(id)
      return { sessionId: id }
    },

    async selectModel({ sessionId, ...selection }: any) {
      await ctx.get('llm').resolveCallConfig(selection)
      find(sessionId)!.session.append('model/selection', selection)
      // In the background, so that a caller who saves the old default back can lose the race.
      void ctx.get('agentDefaultModel').saveSelection(selection)
    },

    async rename({ sessionId, title }: any) {
      find(sessionId)!.session.append('session/title', { title })
    },

    async prompt({ sessionId, requestId, mode, content }: any) {
      const input = message('user', ctx.get('attachments').admit(content), { kind: 'user', rpcId: requestId })
      find(sessionId)![mode === 'steer' ? 'steer' : 'followup'](input)
    },

    cancel: ({ sessionId }: any) => live.get(sessionId)!.cancel({ kind: 'user' }, { keepInbox: true }),
    list: () => ({ items: [...live.values()].map(agent => ({ sessionId: agent.id, running: agent.status === 'running' })) }),
  }
}
