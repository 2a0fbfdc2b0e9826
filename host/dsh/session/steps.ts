/** The moments in DSH's agent loop at which the plugin may add to a top-level session's context. */
import type { Context } from '@deepseek-ai/cordis'
import type { Dsh, Session } from '../port.ts'
import { on } from '../runtime/services.ts'
import type { Agent, Message } from '../runtime/shapes.ts'
import { holds } from './context.ts'

/** The sources of what subagents and background jobs report. */
const BACKGROUND = new Set(['subagent-settled', 'subagent-report', 'agent-message', 'tool-jobs'])

const isBackground = ({ source }: Message): boolean => BACKGROUND.has(source.kind)
export const isTopLevel = ({ session }: Agent): boolean => session.header.origin !== 'subagent'

/** The session with the messages that its next request will add. */
function expecting(session: Session, agent: Agent, incoming: readonly Message[]): Session {
  return { ...session, holds: (...sought) => holds([...agent.session.deriveMessages(), ...incoming], ...sought) }
}

function onStep(ctx: Context, listener: (agent: Agent, incoming: readonly Message[]) => void): void {
  on(ctx, 'agent/pre-step', async ({ agent }, next) => {
    const decision = await next()
    if (decision.kind === 'enter') listener(agent, decision.messages)
    return decision
  })
}

export function beforeStep(
  ctx: Context,
  sessionOf: (agent: Agent) => Session,
  listener: Parameters<Dsh['beforeStep']>[0],
): void {
  onStep(ctx, (agent, incoming) => {
    if (isTopLevel(agent)) listener(expecting(sessionOf(agent), agent, incoming))
  })
}

export function afterCompaction(
  ctx: Context,
  sessionOf: (agent: Agent) => Session,
  listener: Parameters<Dsh['afterCompaction']>[0],
): void {
  const notify = (agent: Agent, incoming: readonly Message[]): void => {
    if (agent.session.surface.replaceGeneration === 0 || !isTopLevel(agent)) return
    listener(expecting(sessionOf(agent), agent, incoming))
  }
  onStep(ctx, notify)
  // After an overflow DSH compacts and repeats the request within the same step.
  on(ctx, 'agent/request-error', async ({ agent }, next) => {
    const action = await next()
    if (action?.kind === 'retry') notify(agent, [])
    return action
  })
}

export function beforeTurn(
  ctx: Context,
  sessionOf: (agent: Agent) => Session,
  listener: Parameters<Dsh['beforeTurn']>[0],
): void {
  on(ctx, 'agent/pre-step', async ({ agent, step, messages }, next) => {
    if (step !== 1 || !isTopLevel(agent)) return next()
    const byBackground =
      messages.some(isBackground) &&
      messages.every(message => isBackground(message) || message.source.form === 'notice')
    if ((await listener(sessionOf(agent), byBackground)) !== 'sleep') return next()
    for (const message of messages.toReversed()) agent.inbox.prepend('next-step', message)
    return { kind: 'enter', messages: [] }
  })
}

/**
 * Has the agent's next step log `follower` with `message`, if it takes that. In the inbox, a crash could part the two.
 */
export function logAfter(ctx: Context, agent: Agent, message: Message, follower: Message): void {
  const stopListening = on(ctx, 'agent/pre-step', async (step, next) => {
    if (step.agent !== agent) return next()
    stopListening()
    const decision = await next()
    if (decision.kind !== 'enter') return decision
    const messages = decision.messages.flatMap(taken => (taken.id === message.id ? [taken, follower] : taken))
    return { ...decision, messages }
  })
}
