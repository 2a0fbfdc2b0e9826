/** The port, built from one host line's particulars and what both lines share. */
import type { Context } from '@deepseek-ai/cordis'
import type { Feature } from '../../contract.ts'
import type { Dsh, Session } from '../port.ts'
import { catalogIn, presetsIn } from './catalog.ts'
import { countTokens, GUIDANCE_SECTION, holdsPlan } from './context.ts'
import type { Line } from './line.ts'
import { defaultPermissionIn, permissionsIn } from './permissions.ts'
import { createSession } from './session.ts'
import { type Agent, type DshServices, find, type Message, need, on } from './shapes.ts'

const NEEDS: [Feature, keyof DshServices][] = [
  ['goal', 'goals'],
  ['permissions', 'permissionPresets'],
  ['images', 'attachments'],
  ['estimates', 'tokenMeter'],
  ['guidance', 'systemPrompt'],
  ['commands', 'commands'],
]

export function createDsh(ctx: Context, line: Line): Dsh {
  // Only a cache of the log as read so far. DSH keeps idle agents live, so it must not last as long as they do.
  const sessions = new WeakMap<Agent, WeakRef<Session>>()
  const sessionOf = (agent: Agent): Session => {
    const cached = sessions.get(agent)?.deref()
    if (cached) return cached
    const session = createSession(ctx, line, agent)
    sessions.set(agent, new WeakRef(session))
    return session
  }

  return {
    line: line.name,
    unavailable: () => NEEDS.flatMap(([feature, service]) => (find(ctx, service) ? [] : [{ feature, missing: service }])),
    async open(sessionId) {
      const agent = await line.resolveAgent(sessionId)
      return agent && sessionOf(agent)
    },
    create: async request => sessionOf(await line.createAgent(request)),
    catalog: () => catalogIn(ctx),
    presets: () => presetsIn(ctx),
    permissions: () => permissionsIn(ctx),
    defaultPermission: () => defaultPermissionIn(ctx),
    async readImage({ attachment }) {
      const { ref, data } = await need(ctx, 'attachments').readImage(attachment)
      return { mediaType: ref.mediaType, data: Buffer.from(data).toString('base64') }
    },
    countTokens: text => countTokens(ctx, text),

    addCommand({ name, description, hint, run }) {
      ctx.inject(['commands'], scope => void need(scope, 'commands').register({
        name,
        description,
        ...hint === undefined ? {} : { input: { hint } },
        async handler({ agent, rawInput, signal }) {
          const { ok, text } = await run(sessionOf(agent), rawInput, signal)
          return { kind: ok ? 'success' : 'error', text }
        },
      }))
    },
    addGuidance(text) {
      ctx.inject(['systemPrompt'], scope => void need(scope, 'systemPrompt').section({
        name: GUIDANCE_SECTION,
        order: line.guidanceOrder,
        text: ({ agent }) => (agent ? text(sessionOf(agent)) : ''),
      }))
    },
    afterCompaction(listener) {
      const notify = (agent: Agent, incoming: readonly Message[]): void => {
        if (agent.session.surface.replaceGeneration === 0) return
        listener({ ...sessionOf(agent), holdsPlan: plan => holdsPlan([...agent.session.deriveMessages(), ...incoming], plan) })
      }
      on(ctx, 'agent/pre-step', async ({ agent }, next) => {
        const decision = await next()
        if (decision.kind === 'enter') notify(agent, decision.messages)
        return decision
      })
      // After an overflow DSH compacts and repeats the request within the same step.
      on(ctx, 'agent/request-error', async ({ agent }, next) => {
        const action = await next()
        if (action?.kind === 'retry') notify(agent, [])
        return action
      })
    },
    warn: message => ctx.logger.warn(`great-plan: ${message}`),
  }
}
