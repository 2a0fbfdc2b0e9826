/** What DSH does for a session that its log does not show: requests on their way, and subagents at work. */
import type { Context } from '@deepseek-ai/cordis'
import type { Dispose, SessionWork } from '../port.ts'
import { need, on, onLast } from '../runtime/services.ts'
import type { Agent, DshSession } from '../runtime/shapes.ts'
import { resumption, resumptionOf } from './bounds.ts'
import { isTopLevel } from './steps.ts'

const STOPPED_BY_PARENT = Object.freeze({ kind: 'parent' } as const)

export interface Activity {
  of(
    agent: Agent,
  ): Pick<SessionWork, 'delegating' | 'stopSubagents' | 'hasHaltedSubagents' | 'resumeSubagents' | 'requestedAfter'>
  /** Calls `listener` as each of this agent's requests is handed to the provider. */
  onRequest(agent: Agent, listener: () => void): Dispose
}

/** Calls `listener` with the top-level session of each subagent that has settled, or that stops or goes on. */
export function watchActivity(ctx: Context, listener: (sessionId: string) => void): Activity {
  const agents = need(ctx, 'agents')
  const requestedAt = new WeakMap<DshSession, number>()
  // A waterfall has chosen its listeners by the time that anyone waits for it, so those who wait are told from here.
  const waiting = new Map<() => void, Agent>()
  // Reached once DSH has flushed the log, which it does before each request.
  onLast(ctx, 'llm/stream', ({ sessionId, purpose }, next) => {
    const agent = sessionId !== undefined && purpose === undefined ? agents.get(sessionId) : undefined
    if (agent) requestedAt.set(agent.session, agent.session.seq)
    for (const [tell, watched] of waiting) if (watched === agent) tell()
    return next()
  })

  // Kept until DSH says that it has settled: a subagent is disposed a moment before its result wakes the parent.
  const parents = new Map<string, string>()
  const add = (child: Agent | undefined): void => {
    const parentId = child && !isTopLevel(child) ? child.session.header.parentSession : undefined
    if (parentId !== undefined) parents.set(child!.id, parentId)
  }
  const rootOf = (id: string): string => (parents.has(id) ? rootOf(parents.get(id)!) : id)
  agents.list().forEach(add)
  on(ctx, 'subagent/start', ({ id }) => add(agents.get(id)))
  on(ctx, 'subagent/end', ({ id }) => {
    const parentId = parents.get(id)
    if (parents.delete(id)) listener(rootOf(parentId!))
  })
  on(ctx, 'agent/status', ({ agent }) => {
    if (parents.has(agent.id)) listener(rootOf(agent.id))
  })

  const childrenOf = (id: string): string[] => [...parents].flatMap(([child, parent]) => (parent === id ? child : []))
  /** One that was stopped with messages left neither works nor settles. */
  const isParked = (child: Agent | undefined): boolean =>
    child?.status === 'idle' && child.inbox.nextStep.length + child.inbox.nextTurn.length > 0
  function isAtWork(id: string): boolean {
    const [agent, children] = [agents.get(id), childrenOf(id)]
    if (agent?.status === 'idle' && children.length > 0) return children.some(isAtWork)
    return !isParked(agent)
  }
  const below = (id: string): Agent[] => childrenOf(id).flatMap(child => below(child).concat(agents.get(child) ?? []))
  function resume(child: Agent): void {
    const waiting = resumptionOf(child)
    if (!waiting) return
    // Only a message that is sent wakes an agent.
    child.inbox.remove(waiting.id)
    child.steer(resumption())
  }

  return {
    of: ({ id, session }) => ({
      delegating: () => childrenOf(id).some(isAtWork),
      stopSubagents: () => below(id).forEach(child => child.cancel(STOPPED_BY_PARENT)),
      hasHaltedSubagents: () => below(id).some(resumptionOf),
      resumeSubagents: () => below(id).forEach(resume),
      requestedAfter: seq => (requestedAt.get(session) ?? -1) > seq,
    }),
    onRequest(agent, tell) {
      waiting.set(tell, agent)
      return () => void waiting.delete(tell)
    },
  }
}
