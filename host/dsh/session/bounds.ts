/** Stops an agent between two requests, and gives a request whose reply was malformed more tries. */
import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { Context } from '@deepseek-ai/cordis'
import * as v from 'valibot'
import { causeOf } from '../log/halts.ts'
import { isFromUser, newMessage, OUR_SOURCE } from '../log/messages.ts'
import { MALFORMED } from '../log/provider-error.ts'
import type { Dsh, Halt, Session } from '../port.ts'
import { need, on } from '../runtime/services.ts'
import type { Agent, DshSession, Message } from '../runtime/shapes.ts'
import { topLevelIdOf } from './agents.ts'
import { isTopLevel } from './steps.ts'

const RESUMPTION = {
  prefix: 'great-plan-resumption-',
  text: 'Great Plan: you were paused at the run’s token limit. Go on where you left off.',
}

/** DSH keeps a stopped subagent, and tells its parent nothing, for as long as a message waits for it. */
export const resumptionOf = ({ status, inbox }: Agent): Message | undefined =>
  status === 'idle' ? inbox.nextStep.find(({ id }) => id.startsWith(RESUMPTION.prefix)) : undefined

export const resumption = (): Message => ({
  ...newMessage(RESUMPTION.text, OUR_SOURCE),
  id: RESUMPTION.prefix + randomUUID(),
})

/** `claimed` are the messages that the step had taken out of the inbox. */
function halt(agent: Agent, why: Halt, claimed: readonly Message[]): void {
  // A subagent in a loop is not kept, so that its parent hears that it was stopped.
  if (!isTopLevel(agent) && why !== 'token-limit') return agent.cancel(causeOf(why))
  const waiting = isTopLevel(agent) ? claimed : [...claimed, resumption()]
  for (const message of waiting.toReversed()) agent.inbox.prepend('next-step', message)
  agent.cancel(causeOf(why), { keepInbox: true })
}

const anyArguments = v.pipe(v.string(), v.parseJson())

/** Counts how often in a row each agent has made the same call, since the user last spoke or the agent was stopped. */
function countRepeats(ctx: Context): (agent: Agent) => number {
  const chains = new WeakMap<DshSession, { call: unknown; count: number }>()
  on(ctx, 'session/event', (session, { type, data }) => {
    const isStop = type === 'turn/end' && (data as { reason: { kind: string } | null }).reason?.kind === 'aborted'
    if (isStop || (type === 'user/message' && isFromUser(data as Message))) chains.delete(session)
    if (type !== 'tool/call') return
    const { name, arguments: text } = data as { name: string; arguments: string }
    const parsed = v.safeParse(anyArguments, text)
    const [call, chain] = [[name, parsed.success ? parsed.output : text], chains.get(session)]
    chains.set(session, { call, count: isDeepStrictEqual(call, chain?.call) ? chain!.count + 1 : 1 })
  })
  return ({ session }) => chains.get(session)?.count ?? 0
}

const topLevelOf = (ctx: Context, { session }: Agent): Agent | undefined =>
  need(ctx, 'agents').get(topLevelIdOf(ctx, session))

export function beforeRequest(
  ctx: Context,
  sessionOf: (agent: Agent) => Session,
  listener: Parameters<Dsh['beforeRequest']>[0],
): void {
  const repeatsOf = countRepeats(ctx)
  function halts(agent: Agent, claimed: readonly Message[] = []): boolean {
    const topLevel = topLevelOf(ctx, agent)
    const why = topLevel && listener(sessionOf(topLevel), claimed.some(isFromUser) ? 0 : repeatsOf(agent))
    if (why) halt(agent, why, claimed)
    return why !== undefined
  }

  // DSH may have the history summarized on the way, which is a request too, and may use up the rest of the limit.
  on(ctx, 'agent/pre-step', async ({ agent, step, messages }, next) => {
    if (halts(agent, messages)) return { kind: 'reject' }
    const decision = await next()
    const requests = decision.kind === 'enter' && (step > 1 || decision.messages.length > 0)
    return requests && halts(agent, messages) ? { kind: 'reject' } : decision
  })
  on(ctx, 'agent/request-error', async ({ agent }, next) => {
    const action = await next()
    return action?.kind === 'retry' && halts(agent) ? undefined : action
  })
}

export function retryMalformed(
  ctx: Context,
  sessionOf: (agent: Agent) => Session,
  listener: Parameters<Dsh['retryMalformed']>[0],
): void {
  const retries = new WeakMap<DshSession, number>()
  on(ctx, 'session/event', (session, { type }) => void (type === 'step/start' && retries.delete(session)))
  on(ctx, 'agent/request-error', async ({ agent, failure }, next) => {
    const action = await next()
    const topLevel = topLevelOf(ctx, agent)
    const made = retries.get(agent.session) ?? 0
    if (action || failure.code !== MALFORMED || !topLevel || made >= listener(sessionOf(topLevel))) return action
    retries.set(agent.session, made + 1)
    return { kind: 'retry' }
  })
}
