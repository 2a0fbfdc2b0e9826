/** The parts of the browser port that are the same on every host line. */
import { createElement } from 'react'
import { CHANNEL } from '../../host/contract.ts'
import { failAs, ProblemError } from '../failure.ts'
import { waitUntil } from './observable.ts'
import type { ClientContext, CommandCardProps, Dispose, Observable, WebPort } from './port.ts'
import { fillSlot } from './slots.ts'

const SESSION_LISTED_MS = 10_000

interface Connection {
  rpc: {
    call(
      channel: string,
      endpoint: string,
      payload: unknown,
      signal?: AbortSignal,
    ): Promise<{ ok: true; value: unknown } | { ok: false; error: { message: string } }>
  }
}

interface Locale {
  getLocale(): { active: string }
  subscribe(listener: () => void): Dispose
}

interface CommandViewProps {
  sessionId: string
  node: Pick<CommandCardProps, 'outcome'>
}

export const COMMON_SERVICES = ['slots', 'locale', 'connection', 'sessions']

export async function callHost(ctx: ClientContext, ...request: Parameters<Connection['rpc']['call']>) {
  const result = await (ctx.get('connection') as Connection).rpc.call(...request)
  if (!result.ok) throw new Error(result.error.message)
  return result.value
}

/**
 * DSH throws when asked for a session that the page has not heard of yet, and shows its start page for an archived one.
 */
export async function openSession(ctx: ClientContext, sessionId: string, open: () => void) {
  const workspaces = ctx.get('workspaces') as { list: Observable<{ archivedSessionIds: string[] }> } | undefined
  if (workspaces?.list.getSnapshot().archivedSessionIds.includes(sessionId))
    throw new ProblemError({ code: 'session-archived' })
  const { list } = ctx.get('sessions') as { list: Observable<{ byId: Record<string, unknown> }> }
  await waitUntil(list, ({ byId }) => sessionId in byId, SESSION_LISTED_MS)
    .then(open)
    .catch(failAs('session-not-opened'))
}

export function commonPort(ctx: ClientContext) {
  const locale = ctx.get('locale') as Locale
  const { list } = ctx.get('sessions') as { list: Observable<{ byId: Record<string, { blank?: boolean }> }> }
  return {
    language: {
      getSnapshot: () => locale.getLocale().active,
      subscribe: listener => locale.subscribe(listener),
    },
    onReconnect: listener => void ctx.on('connection/reset', listener),
    onCommand: listener => void ctx.on('command/executed', listener),
    isBlank: sessionId => list.getSnapshot().byId[sessionId]?.blank === true,
    addOverlay: Overlay => fillSlot(ctx, 'shell.overlay', { id: CHANNEL }, Overlay),
    addTab: (label, Tab) => fillSlot(ctx, 'conversation.view', { id: CHANNEL, order: 5, label }, Tab),
    addSettingsPage: ({ label, Content }) =>
      fillSlot(ctx, 'settings.section', { id: CHANNEL, order: 60, label }, Content),
    addCommandCard: (command, Card) =>
      fillSlot(ctx, 'conversation.chat.commandview', { key: command }, (props: CommandViewProps) =>
        createElement(Card, { sessionId: props.sessionId, outcome: props.node.outcome }),
      ),
  } satisfies Partial<WebPort>
}
