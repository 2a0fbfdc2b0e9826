/** Finds and creates DSH's agents, and tells where each one works. */
import type { Context } from '@deepseek-ai/cordis'
import { Refusal } from '../../contract/refusal.ts'
import type { Dsh } from '../port.ts'
import { find, need } from '../runtime/services.ts'
import type { Agent, DshSession } from '../runtime/shapes.ts'

/** An older DSH can have the same services, but its logs would not load again after we had written to them. */
const SESSION_FORMAT = 4

/** `agent-busy` means that the session is a subagent's. */
const NO_TOP_LEVEL_SESSION = ['session/not-found', 'session/agent-busy']

/** Where the session works now. Its header keeps the directory that it began in. */
export function directoryOf(ctx: Context, { session }: Agent): string {
  return find(ctx, 'workingDirectory')?.get(session) ?? session.header.cwd
}

/** These are kept, since a subagent can outlive the one that started it. */
const topLevelIds = new WeakMap<DshSession, string>()

/** Returns the id of the session that a subagent works for, at any depth, or else the session's own. */
export function topLevelIdOf(ctx: Context, session: DshSession): string {
  const { origin, parentSession } = session.header
  if (origin !== 'subagent' || parentSession === undefined) return session.id
  if (!topLevelIds.has(session)) {
    const parent = need(ctx, 'agents').get(parentSession)
    topLevelIds.set(session, parent ? topLevelIdOf(ctx, parent.session) : parentSession)
  }
  return topLevelIds.get(session)!
}

/** As `Dsh.open`. */
export async function resolveAgent(ctx: Context, sessionId: string): Promise<Agent | undefined> {
  const found = await need(ctx, 'sessionController').resolveAgent(sessionId)
  if ('error' in found) {
    if (NO_TOP_LEVEL_SESSION.includes(found.error.code)) return undefined
    throw found.error
  }
  if (found.agent.session.header.version < SESSION_FORMAT) {
    throw new Refusal('unsupported-host', { detail: `session format ${SESSION_FORMAT}` })
  }
  return found.agent
}

/** As `Dsh.create`. */
export async function createAgent(
  ctx: Context,
  { sessionId, location: { workspaceId, project, directory }, preset }: Parameters<Dsh['create']>[0],
): Promise<Agent> {
  const place = workspaceId === null ? { cwd: project } : { workspaceId }
  // Given an id that is in use, DSH makes a session under another.
  const created = await need(ctx, 'sessionController').create({
    sessionId,
    ...place,
    ...(preset !== null && { agentPreset: preset }),
  })
  const agent = await resolveAgent(ctx, created.sessionId)
  if (!agent) throw new Error(`session ${created.sessionId} has no agent`)
  // Moved there as the source was. Created there, it could write wherever the planner had merely looked.
  if (directoryOf(ctx, agent) !== directory) await need(ctx, 'workingDirectory').set(agent, directory)
  return agent
}
