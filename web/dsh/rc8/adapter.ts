/** The browser port on DSH 0.1.0-rc.8. */
import { createElement } from 'react'
import { CHANNEL } from '../../../host/contract.ts'
import { callHost, COMMON_SERVICES, commonPort, openSession } from '../common.ts'
import { select } from '../observable.ts'
import type { ClientContext, Observable, WebAdapter, WebPort } from '../port.ts'
import { fillSlot } from '../slots.ts'
import { sessionEntries } from './entries.tsx'
import { dismissReview, type Snapshot } from './review.ts'
import { SidebarPanel } from './SidebarPanel.tsx'

interface Sessions {
  list: Observable<{ current: string | undefined }>
  open(id: string): void
  binding(id: string): { session: Observable<Snapshot> } | undefined
}

interface ModelDirectories {
  directoryFor(sessionId: string): { load(): Promise<unknown> }
}

function createPort(ctx: ClientContext): WebPort {
  const sessions = ctx.get('sessions') as Sessions
  const common = commonPort(ctx)

  return {
    ...common,
    currentSession: select(sessions.list, list => list.current),
    call: (endpoint, payload, signal) => callHost(ctx, `/${CHANNEL}`, endpoint, payload, signal),
    watch: (payload, signal) => callHost(ctx, `/${CHANNEL}`, 'plans.watch', payload, signal),
    openSession: sessionId => openSession(ctx, sessionId, () => sessions.open(sessionId)),

    async refreshModel(sessionId) {
      // Absent when the profile has no model selector, and then nothing shows a model.
      const directories = ctx.get('modelDirectories') as ModelDirectories | undefined
      await directories?.directoryFor(sessionId).load()
    },

    async dismissReview(sessionId) {
      const binding = sessions.binding(sessionId)
      if (binding) await dismissReview(binding.session)
    },

    addEntries: entries =>
      fillSlot(ctx, 'conversation.session.header.actions', { id: CHANNEL, order: 30 }, sessionEntries(entries)),
    addPanel: panel =>
      fillSlot(ctx, 'sidebar.footer.action', { id: panel.id, order: panel.order }, ({ wide }: { wide: boolean }) =>
        createElement(SidebarPanel, { ...panel, wide, language: common.language }),
      ),
  }
}

export const rc8: WebAdapter = {
  services: COMMON_SERVICES,
  recognizes(ctx) {
    // Later lines retain sessions, and open them through another service.
    const sessions = ctx.get('sessions') as object
    return 'open' in sessions && !('retain' in sessions)
  },
  createPort,
}
