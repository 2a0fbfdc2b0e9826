/** The page's list of sessions. */
import { failAs, ProblemError } from '../../failure.ts'
import { select, waitUntil } from '../observable.ts'
import type { ClientContext, Observable } from '../port.ts'

const SESSION_LISTED_MS = 10_000

interface SessionList {
  byId: Record<string, { id: string; blank?: boolean; retainedBy: { mainView?: number } }>
}

const listOf = (ctx: ClientContext) => (ctx.get('sessions') as { list: Observable<SessionList> }).list

export const currentSession = (ctx: ClientContext) =>
  select(listOf(ctx), ({ byId }) => Object.values(byId).find(session => session.retainedBy.mainView)?.id)

export const isBlank = (ctx: ClientContext, sessionId: string) =>
  listOf(ctx).getSnapshot().byId[sessionId]?.blank === true

/**
 * DSH throws when asked for a session that the page has not heard of yet, and shows its start page for an archived one.
 */
export async function openSession(ctx: ClientContext, sessionId: string) {
  const workspaces = ctx.get('workspaces') as { list: Observable<{ archivedSessionIds: string[] }> } | undefined
  if (workspaces?.list.getSnapshot().archivedSessionIds.includes(sessionId))
    throw new ProblemError({ code: 'session-archived' })
  const workspace = ctx.get('uiWorkspace') as { openSession(id: string): void }
  await waitUntil(listOf(ctx), ({ byId }) => sessionId in byId, SESSION_LISTED_MS)
    .then(() => workspace.openSession(sessionId))
    .catch(failAs('session-not-opened'))
}
