/** The browser port, built on the services of DSH's page. */
import { createElement } from 'react'
import { CHANNEL, COMMANDS } from '../../host/contract.ts'
import { runBareAtOnce } from './adapter/bareCommand.ts'
import { callHost, watchOnSocket } from './adapter/calls.ts'
import { sessionEntries } from './adapter/entries.tsx'
import { PanelPage } from './adapter/PanelPage.tsx'
import { currentSession, isBlank, openSession } from './adapter/sessions.ts'
import { statusesOf, waitingReview } from './adapter/status.ts'
import type { ClientContext, CommandCardProps, Dispose, WebPort } from './port.ts'
import { fillSlot } from './slots.ts'

const SERVICES = ['slots', 'locale', 'connection', 'sessions', 'uiSession', 'uiWorkspace']

/** The key of our page under Plugins, which shows the panel that has the plugin's own id. */
const PACKAGE = 'dsh-great-plan'

interface Locale {
  getLocale(): { active: string }
  subscribe(listener: () => void): Dispose
}

interface CommandViewProps {
  sessionId: string
  node: Pick<CommandCardProps, 'outcome'>
}

/**
 * Calls `start` once the page has what the port needs, which on an older DSH is never.
 * DSH refuses to boot while a plugin waits for a service or has thrown, so the waiting happens in a child scope.
 */
export function withPort(ctx: ClientContext, start: (port: WebPort, scope: ClientContext) => void) {
  ctx.inject(SERVICES, scope => {
    const isRecent =
      'retain' in (scope.get('sessions') as object) && 'openSession' in (scope.get('uiWorkspace') as object)
    if (isRecent) start(createPort(scope), scope)
  })
}

function createPort(ctx: ClientContext): WebPort {
  const locale = ctx.get('locale') as Locale
  const language: WebPort['language'] = {
    getSnapshot: () => locale.getLocale().active,
    subscribe: listener => locale.subscribe(listener),
  }

  return {
    language,
    call: (endpoint, payload, signal) => callHost(ctx, endpoint, payload, signal),
    watch: (payload, signal) => watchOnSocket(ctx, payload, signal),
    onReconnect: listener => void ctx.on('connection/reset', listener),
    onCommand: listener => void ctx.on('command/executed', listener),

    currentSession: currentSession(ctx),
    isBlank: sessionId => isBlank(ctx, sessionId),
    openSession: sessionId => openSession(ctx, sessionId),
    async dismissReview(sessionId) {
      await waitingReview(statusesOf(ctx), sessionId)?.dismiss()
    },

    addOverlay: Overlay => fillSlot(ctx, 'shell.overlay', { id: CHANNEL }, Overlay),
    addTab: (label, Tab) => fillSlot(ctx, 'conversation.view', { id: CHANNEL, order: 5, label }, Tab),
    addSettingsPage: ({ label, Content }) =>
      fillSlot(ctx, 'settings.section', { id: CHANNEL, order: 60, label }, Content),

    addEntries(entries) {
      const { CardSeat, HeaderSeat } = sessionEntries(entries)
      fillSlot(ctx, 'conversation.plan-review.actions', { id: CHANNEL, order: 30 }, CardSeat)
      fillSlot(ctx, 'conversation.session.header.actions', { id: CHANNEL, order: 30 }, HeaderSeat)
    },

    addCommandCard(command, Card) {
      fillSlot(ctx, 'conversation.chat.commandview', { key: command }, (props: CommandViewProps) =>
        createElement(Card, { sessionId: props.sessionId, outcome: props.node.outcome }),
      )
      if (command === COMMANDS.open) runBareAtOnce(ctx, command)
    },

    addPanel({ id, order, label, Icon, Content }) {
      fillSlot(ctx, 'main', { key: id }, () => createElement(PanelPage, { label, Content, language }))
      fillSlot(ctx, 'sidebar.panellist', { id, order, label }, ({ size }: { size: number }) =>
        createElement(Icon, { size }),
      )
      if (id === CHANNEL) fillSlot(ctx, 'plugins.bundle.config', { key: PACKAGE }, () => createElement(Content))
    },
  }
}
