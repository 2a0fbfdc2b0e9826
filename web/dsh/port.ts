/** What the browser half needs from DSH. Nothing outside `web/dsh` touches a DSH API. */
import type { ComponentType } from 'react'

export type Dispose = () => void

export interface Observable<T> {
  getSnapshot(): T
  subscribe(listener: () => void): Dispose
}

/** The slice of a Cordis context that we use. */
export interface ClientContext {
  get(service: string): unknown
  inject(services: string[], start: (scope: ClientContext) => void): unknown
  effect(start: () => Dispose, label?: string): unknown
  on(event: string, listener: (...args: never[]) => void): Dispose
}

export interface CardEntryProps {
  sessionId: string
}

export interface HeaderEntryProps {
  sessionId: string
  /** Differs for each review in this page; undefined while none is waiting. */
  reviewKey: string | undefined
  running: boolean
  /** A review is waiting, but another plugin replaced the card that would carry our entry. */
  cardReplaced: boolean
}

export interface CommandCardProps {
  sessionId: string
  /** Null while the command runs. */
  outcome: { kind: 'success' | 'error'; text?: string } | null
}

export interface Page {
  /** Read again whenever the language changes. */
  label(): string
  Content: ComponentType
}

export interface Panel extends Pick<Page, 'label'> {
  id: string
  /** Its place among the sidebar's entries. */
  order: number
  Icon: ComponentType<{ size?: number }>
  Content: ComponentType
}

/** The parts of the port that components use. Stories and tests supply their own. */
export interface HostServices {
  /** Resolves to the host half's reply, and rejects when it cannot be reached. */
  call(endpoint: string, payload: unknown, signal?: AbortSignal): Promise<unknown>
  currentSession: Observable<string | undefined>
  /** Waits for a session that the host has only just created. Rejects with a `ProblemError` if it cannot be shown. */
  openSession(sessionId: string): Promise<void>
  /** The native discuss action: ends the waiting review, if there is one, and brings the composer back. */
  dismissReview(sessionId: string): Promise<void>
}

/** Every `add…` and `on…` lasts as long as the context that the port was made from. */
export interface WebPort extends HostServices {
  /** As `call` for `plans.watch`, which is held, and so takes no HTTP connection. */
  watch(payload: unknown, signal: AbortSignal): Promise<unknown>
  /** DSH's language tag, such as `en` or `zh`. */
  language: Observable<string>
  /** The connection came back, so anything read from the host may be stale. */
  onReconnect(listener: () => void): void
  /** A command typed in this tab has settled. Replayed history does not count. */
  onCommand(listener: (sessionId: string, name: string, outcome: CommandCardProps['outcome']) => void): void
  /** Whether the session has had no turn. DSH draws no command's card there. */
  isBlank(sessionId: string): boolean
  /** `Card` sits among the native review card's actions; `Header` sits beside the title of every open session. */
  addEntries(entries: { Card: ComponentType<CardEntryProps>; Header: ComponentType<HeaderEntryProps> }): void
  /** Mounted once, outside any session, so that it outlives the card. */
  addOverlay(Overlay: ComponentType): void
  /** A tab beside the chat of every session. */
  addTab(label: Page['label'], Tab: ComponentType<{ sessionId: string }>): void
  addSettingsPage(page: Page): void
  /** A page reached from the sidebar. The adapter supplies the heading and the scrolling; `Content` is the body. */
  addPanel(panel: Panel): void
  addCommandCard(command: string, Card: ComponentType<CommandCardProps>): void
}
