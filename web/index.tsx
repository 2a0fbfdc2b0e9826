import type { ComponentType } from 'react'
import { CHANNEL, COMMANDS, type ListedRun, readCard } from '../host/contract.ts'
import { withPort } from './dsh/connect.ts'
import { select } from './dsh/observable.ts'
import type { ClientContext, WebPort } from './dsh/port.ts'
import { CompactIcon } from './dsh/primitives.tsx'
import { countInTitle } from './dsh/title.ts'
import { problemOf } from './failure.ts'
import { createCall } from './hooks/useCall.ts'
import { followOtherTabs, refresh } from './hooks/useRefresh.ts'
import { showRun } from './hooks/useTabs.ts'
import { countNeedingUser, followNews } from './news/news.ts'
import { notify } from './news/notify.ts'
import { onStop } from './news/stops.ts'
import { createShared, Providers, type Shared } from './Providers.tsx'
import { CardEntry } from './slots/CardEntry.tsx'
import { CommandCard } from './slots/CommandCard.tsx'
import { CompactionPage } from './slots/CompactionPage.tsx'
import { ExecutionDialog } from './slots/ExecutionDialog.tsx'
import { HeaderEntry } from './slots/HeaderEntry.tsx'
import { PlansIcon, PlansPage } from './slots/PlansPage.tsx'
import { PlanTab } from './slots/PlanTab.tsx'
import { SettingsPage } from './slots/SettingsPage.tsx'

declare const __GREAT_PLAN_CSS__: string

function addStyles() {
  const style = document.createElement('style')
  // Untagged, the next plugin to load would claim the sheet, and take it away when it unloads.
  style.dataset.plugin = 'dsh-great-plan'
  style.textContent = __GREAT_PLAN_CSS__
  document.head.append(style)
  return () => style.remove()
}

function fillSlots(port: WebPort, shared: Shared) {
  const provide =
    <Props extends object>(Component: ComponentType<Props>) =>
    (props: Props & { sessionId?: string }) => (
      <Providers {...shared}>
        <Component key={props.sessionId} {...props} />
      </Providers>
    )
  // DSH may read a label before our own listener has heard of a new language.
  const t = () => shared.i18n.getFixedT(port.language.getSnapshot())

  port.addEntries({ Card: provide(CardEntry), Header: provide(HeaderEntry) })
  port.addOverlay(provide(ExecutionDialog))
  port.addTab(() => t()('runs.tab'), provide(PlanTab))
  port.addSettingsPage({ label: () => t()('meta.title'), Content: provide(SettingsPage) })
  port.addPanel({
    id: `${CHANNEL}-plans`,
    order: 59,
    label: () => t()('plans.title'),
    Icon: provide(PlansIcon),
    Content: provide(PlansPage),
  })
  port.addPanel({
    id: CHANNEL,
    order: 60,
    label: () => t()('compaction.title'),
    Icon: CompactIcon,
    Content: provide(CompactionPage),
  })
  const Card = provide(CommandCard)
  for (const command of Object.values(COMMANDS)) port.addCommandCard(command, Card)
}

function followHost(port: WebPort, { flow, queryClient }: Shared) {
  port.onReconnect(() => {
    flow.reconnected()
    void refresh(queryClient, { type: 'reconnected' })
  })
  port.onCommand((sessionId, name, outcome) => {
    if (!Object.values<string>(COMMANDS).includes(name)) return
    void refresh(queryClient, { type: 'session-changed', sessionId })
    const card = readCard(outcome?.text)
    // Without a plan, the dialog lists the workspace's.
    const foundNone = name === COMMANDS.open && card?.kind === 'failed' && card.failure.code === 'no-plan'
    if (card?.kind === 'open' || foundNone) flow.send(sessionId, { type: 'opened' })
    else if (
      card?.kind === 'failed' &&
      (card.inTurn || port.isBlank(sessionId) || card.failure.code.startsWith('file-'))
    )
      flow.send(sessionId, { type: 'failed', problem: card.failure })
    if (card?.kind === 'executed' && port.currentSession.getSnapshot() === sessionId) {
      port
        .openSession(card.sessionId)
        .catch(error => flow.send(sessionId, { type: 'failed', problem: problemOf(error) }))
    }
  })
}

/** The host words its commands' descriptions, and forgets the language when it restarts. */
function tellLanguage(port: WebPort) {
  const tell = () =>
    void createCall(port)('language', { language: port.language.getSnapshot().startsWith('zh') ? 'zh' : 'en' }).catch(
      error => console.warn('Great Plan could not set the language of its commands.', problemOf(error)),
    )
  tell()
  port.onReconnect(tell)
  return port.language.subscribe(tell)
}

function notifyOfStops(port: WebPort, { news, i18n, flow }: Shared) {
  const open = (run: ListedRun) =>
    showRun(port, run).catch(error => flow.send(run.sessionId, { type: 'failed', problem: problemOf(error) }))
  return onStop(news, run => notify(i18n, run, () => void open(run)))
}

export function apply(ctx: ClientContext) {
  withPort(ctx, (port, scope) => {
    const { language } = port
    const shared = createShared(port, language.getSnapshot())
    const followLanguage = () => void shared.i18n.changeLanguage(language.getSnapshot())
    scope.effect(addStyles, 'great-plan: styles')
    scope.effect(() => language.subscribe(followLanguage), 'great-plan: language')
    scope.effect(() => () => shared.queryClient.clear(), 'great-plan: queries')
    scope.effect(() => followOtherTabs(shared.queryClient), 'great-plan: other tabs')
    scope.effect(() => tellLanguage(port), 'great-plan: language of commands')
    scope.effect(() => followNews(port, shared.news), 'great-plan: news')
    scope.effect(() => countInTitle(select(shared.news, countNeedingUser)), 'great-plan: title')
    scope.effect(() => notifyOfStops(port, shared), 'great-plan: notifications')
    fillSlots(port, shared)
    followHost(port, shared)
  })
}
