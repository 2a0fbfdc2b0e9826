/** DSH 0.1.0-rc.8. */
import type { Context } from '@deepseek-ai/cordis'
import { ROUTE } from '../../contract.ts'
import { shieldDefaultModel } from '../common/default-model.ts'
import type { Line } from '../common/line.ts'
import { newMessage, textOf } from '../common/messages.ts'
import { type Agent, type Block, type DshSession, find, type ImageRef, type LogEvent, type Message, need } from '../common/shapes.ts'
import { ask, valueOf } from './api.ts'
import { watchReviews } from './reviews.ts'

export const RC8_SERVICES = ['apiProxy', 'connection', 'agents', 'sessions', 'storageDomain']

interface Connection {
  rpc: {
    handle(
      channel: string,
      handler: (endpoint: string, payload: unknown) => Promise<{ ok: true, value: unknown }>,
      options: { authority: 'trusted-host' },
    ): unknown
  }
}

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
    source: { kind: 'plugin', plugin: 'great-plan' } as Message['source'],
    nestedCall: 'tool/code-dispatch',
    events: (session, from = 0) => (from === 0 ? eventsOf(session) : eventsOf(session).slice(from)),
    toolResult({ source, content }) {
      const result = content[0] as Extract<Block, { type: 'tool-result' }>
      return { callId: source.callId ?? '', isError: result.isError === true, text: textOf(result.content) }
    },
    permissionName: agent => need(ctx, 'permissionPresets').current(eventsOf(agent.session)),

    async resolveAgent(sessionId) {
      const live = liveAgent(sessionId)
      if (live) return 'origin' in live.session.header && live.session.header.origin === 'subagent' ? undefined : live
      // The one call that revives a cold session and changes nothing. `agent-busy` means that it is a subagent's.
      const revived = await ask(ctx, 'models', { sessionId })
      if (!revived.ok && ['session-not-found', 'agent-busy'].includes(revived.error.code)) return undefined
      valueOf(revived)
      return created(sessionId)
    },
    async createAgent({ sessionId, location: { workspaceId, directory }, preset }) {
      const place = workspaceId === null ? { cwd: directory } : { workspaceId }
      return created(valueOf(await ask(ctx, 'create', { sessionId, ...place, agentPreset: preset ?? undefined })).sessionId)
    },
    serve(_endpoints, handle) {
      const { rpc } = ctx.get('connection') as Connection
      rpc.handle(`/${ROUTE}`, async (endpoint, payload) => ({ ok: true, value: await handle(endpoint, payload) }), { authority: 'trusted-host' })
    },

    ownMethods: (agent, shared) => ({
      review: () => reviewOf(shared),
      // Straight into the inbox, as `/plan` does it: `prompt` would have us decode and upload stored images again.
      async send({ deliveryId, text, images }) {
        const attachments = images.map(({ attachment }): Block => ({ type: 'image', attachment: attachment as ImageRef }))
        const message = newMessage(text, { kind: 'user', rpcId: deliveryId }, attachments)
        if (agent.inbox.nextTurn.length > 0) agent.steer(message)
        else agent.followup(message)
      },
      async rename(title) {
        valueOf(await ask(ctx, 'rename', { sessionId: agent.id, title }))
      },
      location() {
        const directory = agent.session.header.cwd
        const workspace = find(ctx, 'workspaceRegistry')?.list().find(({ path, sessionIds }) => path === directory && sessionIds.includes(agent.id))
        return { directory, workspaceId: workspace?.id ?? null }
      },
      async model() {
        const { provider, model, reasoningEffort } = valueOf(await ask(ctx, 'models', { sessionId: agent.id })).current
        return reasoningEffort === undefined ? { provider, model } : { provider, model, effort: reasoningEffort }
      },
      async selectModel({ provider, model, effort }) {
        valueOf(await keepingDefault(() => ask(ctx, 'selectModel', { sessionId: agent.id, provider, model, reasoningEffort: effort })))
      },
    }),
  }

  function created(sessionId: string): Agent {
    const agent = liveAgent(sessionId)
    if (!agent) throw new Error(`session ${sessionId} has no agent`)
    return agent
  }
}
