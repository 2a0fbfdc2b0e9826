/** The browser port on DSH 0.1.0-rc.8. */
import { createElement } from 'react'
import { ROUTE } from '../../../host/contract.ts'
import { select, waitUntil } from '../observable.ts'
import type { ClientContext, CommandCardProps, Dispose, Observable, WebAdapter, WebPort } from '../port.ts'
import { fillSlot } from '../slots.ts'
import { sessionEntries } from './entries.tsx'
import { SidebarPanel } from './SidebarPanel.tsx'

const SESSION_LISTED_MS = 10_000

interface Connection {
  rpc: {
    call(channel: string, endpoint: string, payload: unknown, signal?: AbortSignal): Promise<
      { ok: true; value: unknown } | { ok: false; error: { message: string } }
    >
  }
}

interface Sessions {
  list: Observable<{ current: string | undefined; byId: Record<string, unknown> }>
  open(id: string): void
}

interface Locale {
  getLocale(): { active: string }
  subscribe(listener: () => void): Dispose
}

interface ModelDirectories {
  directoryFor(sessionId: string): { load(): Promise<unknown> }
}

function createPort(ctx: ClientContext): WebPort {
  const connection = ctx.get('connection') as Connection
  const sessions = ctx.get('sessions') as Sessions
  const locale = ctx.get('locale') as Locale
  const language: Observable<string> = {
    getSnapshot: () => locale.getLocale().active,
    subscribe: listener => locale.subscribe(listener),
  }

  return {
    language,
    currentSession: select(sessions.list, list => list.current),

    async call(endpoint, payload, signal) {
      const result = await connection.rpc.call(`/${ROUTE}`, endpoint, payload, signal)
      if (!result.ok) throw new Error(result.error.message)
      return result.value
    },

    async openSession(sessionId) {
      await waitUntil(sessions.list, list => sessionId in list.byId, SESSION_LISTED_MS)
      sessions.open(sessionId)
    },

    async refreshModel(sessionId) {
      // Absent when the profile has no model selector, and then nothing shows a model.
      const directories = ctx.get('modelDirectories') as ModelDirectories | undefined
      await directories?.directoryFor(sessionId).load()
    },

    onReconnect: listener => void ctx.on('connection/reset', listener),
    onCommand: listener => void ctx.on('command/executed', listener),

    addEntries: entries =>
      fillSlot(ctx, 'conversation.session.header.actions', { id: ROUTE, order: 30 }, sessionEntries(entries)),
    addOverlay: Overlay => fillSlot(ctx, 'shell.overlay', { id: ROUTE }, Overlay),
    addSettingsPage: ({ label, Content }) => fillSlot(ctx, 'settings.section', { id: ROUTE, order: 60, label }, Content),
    addPanel: panel =>
      fillSlot(ctx, 'sidebar.footer.action', { id: ROUTE }, ({ wide }: { wide: boolean }) =>
        createElement(SidebarPanel, { ...panel, wide, language })),
    addCommandCard: (command, Card) =>
      fillSlot(ctx, 'conversation.chat.commandview', { key: command }, (props: CommandViewProps) =>
        createElement(Card, { sessionId: props.sessionId, outcome: props.node.outcome })),
  }
}

interface CommandViewProps {
  sessionId: string
  node: Pick<CommandCardProps, 'outcome'>
}

export const rc8: WebAdapter = {
  services: ['slots', 'locale', 'connection', 'sessions'],
  recognizes(ctx) {
    // Later lines retain sessions, and open them through another service.
    const sessions = ctx.get('sessions') as object
    return 'open' in sessions && !('retain' in sessions)
  },
  createPort,
}
