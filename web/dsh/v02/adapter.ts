/** The browser port on DSH 0.2.x. */
import { createElement } from 'react'
import { CHANNEL, COMMANDS } from '../../../host/contract.ts'
import { callHost, COMMON_SERVICES, commonPort, openSession } from '../common.ts'
import { select } from '../observable.ts'
import type { ClientContext, Observable, WebAdapter, WebPort } from '../port.ts'
import { fillSlot } from '../slots.ts'
import { runBareAtOnce } from './bareCommand.ts'
import { sessionEntries } from './entries.tsx'
import { PanelPage } from './PanelPage.tsx'
import { statusesOf, waitingReview } from './status.ts'

/** The key of our page under Plugins, which shows the panel that has the plugin's own id. */
const PACKAGE = 'dsh-great-plan'

interface SessionList {
  byId: Record<string, { id: string; retainedBy: { mainView?: number } }>
}

interface UiWorkspace {
  openSession(id: string): void
}

interface Remote {
  openRemoteStream(endpoint: string, payload: unknown, signal: AbortSignal): AsyncIterable<unknown>
}

async function watchOnSocket(ctx: ClientContext, payload: unknown, signal: AbortSignal) {
  const replies = (ctx.get('remote') as Remote).openRemoteStream(`${CHANNEL}/watch`, { args: { payload } }, signal)
  for await (const reply of replies) return reply
  throw new Error('The stream ended with no reply.')
}

function sessionInMainView({ byId }: SessionList) {
  return Object.values(byId).find(session => session.retainedBy.mainView)?.id
}

function createPort(ctx: ClientContext): WebPort {
  const { list } = ctx.get('sessions') as { list: Observable<SessionList> }
  const workspace = ctx.get('uiWorkspace') as UiWorkspace
  const common = commonPort(ctx)

  return {
    ...common,
    currentSession: select(list, sessionInMainView),
    call: (endpoint, payload, signal) => callHost(ctx, '/api', `${CHANNEL}/${endpoint}`, payload, signal),
    watch: (payload, signal) => watchOnSocket(ctx, payload, signal),
    openSession: sessionId => openSession(ctx, sessionId, () => workspace.openSession(sessionId)),

    // The selection is an event in the session's log, which the composer follows.
    refreshModel: () => Promise.resolve(),

    async dismissReview(sessionId) {
      await waitingReview(statusesOf(ctx), sessionId)?.dismiss()
    },

    addEntries(entries) {
      const { CardSeat, HeaderSeat } = sessionEntries(entries)
      fillSlot(ctx, 'conversation.plan-review.actions', { id: CHANNEL, order: 30 }, CardSeat)
      fillSlot(ctx, 'conversation.session.header.actions', { id: CHANNEL, order: 30 }, HeaderSeat)
    },

    addCommandCard(command, Card) {
      common.addCommandCard(command, Card)
      if (command === COMMANDS.open) runBareAtOnce(ctx, command)
    },

    addPanel({ id, order, label, Icon, Content }) {
      const Page = () => createElement(PanelPage, { label, Content, language: common.language })
      fillSlot(ctx, 'main', { key: id }, Page)
      fillSlot(ctx, 'sidebar.panellist', { id, order, label }, ({ size }: { size: number }) =>
        createElement(Icon, { size }),
      )
      if (id === CHANNEL) fillSlot(ctx, 'plugins.bundle.config', { key: PACKAGE }, () => createElement(Content))
    },
  }
}

export const v02: WebAdapter = {
  services: [...COMMON_SERVICES, 'uiSession', 'uiWorkspace'],
  recognizes: ctx => 'retain' in (ctx.get('sessions') as object) && 'openSession' in (ctx.get('uiWorkspace') as object),
  createPort,
}
