/** The page of DSH 0.2.x, as far as a plugin meets it, showing a `Double`. */
import { Context, Service } from '@deepseek-ai/cordis'
import { act, render } from '@testing-library/react'
import { useSyncExternalStore } from 'react'
import type { Double } from './index.ts'

function store<T>(value: T) {
  const listeners = new Set<() => void>()
  return {
    getSnapshot: () => value,
    subscribe(listener: () => void) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
    set(next: T) {
      value = next
      listeners.forEach(listener => listener())
    },
  }
}

const use = <T,>(source: ReturnType<typeof store<T>>) => useSyncExternalStore(source.subscribe, source.getSnapshot)

/** Declared in ui-user-questions, ui-conversation, ui-chat, ui-layout, ui-sidebar, ui-settings and ui-plugin-manager. */
const SLOTS: Record<string, 'id' | 'key'> = {
  'conversation.plan-review.actions': 'id',
  'conversation.session.header.actions': 'id',
  'conversation.chat.commandview': 'key',
  'shell.overlay': 'id',
  'main': 'key',
  'sidebar.panellist': 'id',
  'settings.section': 'id',
  'plugins.bundle.config': 'key',
}

/** packages/client/ui-slots. A slot that nobody declares never calls back. */
class Slots extends Service {
  readonly entries = store<any[]>([])

  constructor(ctx: any) { super(ctx, 'slots') }

  inject(name: string, register: () => () => void) {
    if (name in SLOTS) this.ctx.effect(register)
  }

  register(options: any, Component: unknown) {
    const field = SLOTS[options.name]!
    if (options[field] === undefined) throw new Error(`an entry of ${options.name} needs a ${field}`)
    const entry = { ...options, Component }
    this.entries.set([...this.entries.getSnapshot(), entry])
    return () => this.entries.set(this.entries.getSnapshot().filter(other => other !== entry))
  }
}

export interface PageOptions {
  /** Before 0.2.3 the status table is a member of `uiSession`: docs/upgrade-guide/v0.2.2-rc.2/session-status-package. */
  statusIsMember?: boolean
  /** Another plugin has taken the composer, so the native card and its slot are not on show. */
  cardReplaced?: boolean
  /** The plugin that adds `useSessionStatus` is not loaded yet: packages/client/ui-session-status/src/client/index.ts. */
  statusIsLate?: boolean
}

export async function openPage(host: Double, plugin: object, firstSession: string, options: PageOptions = {}) {
  const ctx: any = new Context()
  await ctx.plugin(Slots)
  const { entries } = ctx.get('slots')
  const language = store({ active: 'en' })
  const statuses = store(new Map<string, any>())
  const statusLoaded = store(!options.statusIsLate)
  const panel = store<string | undefined>(undefined)

  // packages/api/session-controller/src/client. There is no `current` and no `open`: the main view retains a session.
  const list = store({ byId: { [firstSession]: { id: firstSession, retainedBy: { mainView: 1 } } } as Record<string, any> })
  const mainSession = () => Object.values(list.getSnapshot().byId).find(row => row.retainedBy.mainView).id
  ctx.provide('sessions', { list, retain() {} })
  ctx.provide('locale', { getLocale: language.getSnapshot, subscribe: language.subscribe })

  // packages/client/connection/src/client/rpc.ts.
  ctx.provide('connection', {
    rpc: { call: async (channel: string, method: string, payload: unknown) => ({ ok: true, value: await host.api.rpc(channel, method, payload) }) },
  })

  // packages/client/ui-session-status/src/client/status.ts.
  if (options.statusIsMember) ctx.provide('uiSession', { sessionStatus: statuses })
  else {
    ctx.provide('uiSession', { get sessionStatus() { throw new Error('cannot get property "uiSession.sessionStatus" without inject') } })
    ctx.provide('uiSession.sessionStatus', statuses)
  }

  /** The page hears of the host's sessions and questions only when told to. */
  const sync = () => act(async () => {
    const { items } = await host.api.call('session.list')
    const { byId } = list.getSnapshot()
    list.set({ byId: Object.fromEntries(items.map(({ sessionId: id }: any) => [id, byId[id] ?? { id, retainedBy: {} }])) })
    statuses.set(new Map(items.map(({ sessionId, running }: any) => {
      const asked = host.api.questions().find(question => question.sessionId === sessionId)
      // `PendingQuestion` in packages/client/ui-user-questions/src/client/contract/slots.ts.
      const pendingInteraction = asked && {
        kind: 'plan-review',
        key: `question:${asked.rpcId}`,
        questions: asked.questions,
        dismiss: () => host.api.respond(asked),
      }
      return [sessionId, { running, pendingInteraction }]
    })))
  })

  function Slot({ name, only, ...props }: any) {
    const hooks = use(statusLoaded) && { useSessionStatus }
    return use<any[]>(entries)
      .filter(entry => entry.name === name && entry.key === only)
      .map(({ id, key, Component }) => <Component key={id ?? key} {...props} {...hooks} />)
  }

  function useSessionStatus(selector: (value: unknown) => unknown) {
    return useSyncExternalStore(statuses.subscribe, () => selector(statuses.getSnapshot()))
  }

  function Conversation({ sessionId }: { sessionId: string }) {
    const pending = use(statuses).get(sessionId)?.pendingInteraction
    return (
      <>
        <header><Slot name="conversation.session.header.actions" sessionId={sessionId} /></header>
        {pending && !options.cardReplaced && (
          <section aria-label="Native card">
            <Slot name="conversation.plan-review.actions" sessionId={sessionId} requestKey={pending.key} review={pending.questions[0].intent} />
          </section>
        )}
      </>
    )
  }

  function Frame() {
    use(list)
    use(language)
    const selected = use(panel)
    return (
      <>
        <nav>
          {use<any[]>(entries).filter(({ name }) => name === 'sidebar.panellist').map(({ id, label, Component }) => (
            <button key={id} onClick={() => panel.set(id)}><Component size={16} active={false} />{label()}</button>
          ))}
        </nav>
        {selected ? <Slot name="main" only={selected} /> : <Conversation key={mainSession()} sessionId={mainSession()} />}
        <Slot name="shell.overlay" />
      </>
    )
  }

  const fiber = await ctx.plugin(plugin)
  // After the plugin, as can happen: packages/client/ui-workspace/src/client/navigation.ts.
  ctx.provide('uiWorkspace', {
    openSession(id: string) {
      const { byId } = list.getSnapshot()
      if (!(id in byId)) throw new Error(`sessions.retain: unknown session ${id}`)
      list.set({ byId: Object.fromEntries(Object.keys(byId).map(other => [other, { id: other, retainedBy: other === id ? { mainView: 1 } : {} }])) })
    },
  })
  render(<Frame />)
  await sync()
  return {
    ctx, fiber, sync, mainSession, Slot,
    setLanguage: (active: string) => act(() => language.set({ active })),
    setStatusLoaded: (loaded: boolean) => act(() => statusLoaded.set(loaded)),
  }
}
