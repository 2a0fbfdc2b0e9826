/** DSH 0.1.0-rc.8. */
import type { Context } from '@deepseek-ai/cordis'
import { shieldDefaultModel } from '../common/default-model.ts'
import type { Line } from '../common/line.ts'
import { toChoice, toSelection } from '../common/selection.ts'
import { find, need } from '../common/services.ts'
import type { Agent, Block, DshSession, LogEvent } from '../common/shapes.ts'
import { ask, valueOf } from './api.ts'
import { watchReviews } from './reviews.ts'

export const RC8_NEEDS = ['apiProxy.respond', 'agents.get', 'agents.list', 'sessions.flush', 'storageDomain.open']

function eventsOf(session: DshSession): readonly LogEvent[] {
  return (session as DshSession & { events: readonly LogEvent[] }).events
}

export function rc8(ctx: Context): Line {
  const reviewOf = watchReviews(ctx)
  const keepingDefault = shieldDefaultModel(ctx)
  const liveAgent = (sessionId: string): Agent | undefined => need(ctx, 'agents').get(sessionId)

  return {
    name: 'rc8',
    guidanceOrder: 51,
    source: { kind: 'plugin', plugin: 'great-plan' },
    nestedCall: 'tool/code-dispatch',
    events: (session, from = 0) => (from === 0 ? eventsOf(session) : eventsOf(session).slice(from)),
    reader(session) {
      // Every read of `events` after an append copies the log, so take it once.
      const events = eventsOf(session)
      return seq => events[seq]
    },
    resultOf: ({ content }) => content[0] as Extract<Block, { type: 'tool-result' }>,
    withResult: (message, content) => ({
      ...message,
      content: [{ ...message.content[0], type: 'tool-result', content }],
    }),
    replace: (start, end) => ({ op: 'replace', start, end }),
    permissionName: agent => need(ctx, 'permissionPresets').current(eventsOf(agent.session)),
    directory: agent => agent.session.header.cwd,
    async startingPrompt(agent, preset) {
      const own = preset === null || preset === find(ctx, 'agentPresets')?.composedPreset(agent.ctx)
      const scope = own ? { agent, scope: agent } : { scope: await need(ctx, 'agentPresets').standingKeyFor(preset) }
      return need(ctx, 'systemPrompt').assemble(scope)
    },

    async resolveAgent(sessionId) {
      const live = liveAgent(sessionId)
      if (live) return live.session.header.origin === 'subagent' ? undefined : live
      // The one call that revives a cold session and changes nothing. `agent-busy` means that it is a subagent's.
      const revived = await ask(ctx, 'models', { sessionId })
      if (!revived.ok && ['session-not-found', 'agent-busy'].includes(revived.error.code)) return undefined
      valueOf(revived)
      return created(sessionId)
    },
    async createAgent({ sessionId, location: { workspaceId, project }, preset }) {
      const place = workspaceId === null ? { cwd: project } : { workspaceId }
      return created(
        valueOf(await ask(ctx, 'create', { sessionId, ...place, agentPreset: preset ?? undefined })).sessionId,
      )
    },

    ownMethods: (agent, shared) => ({
      review: () => reviewOf(shared),
      async rename(title) {
        valueOf(await ask(ctx, 'rename', { sessionId: agent.id, title }))
      },
      model: async () => toChoice(valueOf(await ask(ctx, 'models', { sessionId: agent.id })).current),
      async selectModel(choice) {
        valueOf(await keepingDefault(() => ask(ctx, 'selectModel', { sessionId: agent.id, ...toSelection(choice) })))
      },
    }),
  }

  function created(sessionId: string): Agent {
    const agent = liveAgent(sessionId)
    if (!agent) throw new Error(`session ${sessionId} has no agent`)
    return agent
  }
}
