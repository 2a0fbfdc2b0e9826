/** The one place that decides what each event does to what we have read from the host. */
import { focusManager, useQueryClient, type QueryClient, type QueryKey } from '@tanstack/react-query'
import { useCallback, useEffect } from 'react'
import type { CompactionState, PlanStatus, SettingsPage, Status } from '../../host/contract.ts'
import { PLANS_KEY, runsKey, sessionKey, SESSIONS_KEY, SETTINGS_KEY, SPACE_KEY, statusKey } from './queries.ts'

export type Change =
  | { type: 'reconnected' | 'checkpoints-cleared' | 'settings-changed-elsewhere' | 'any-run-changed' }
  | { type: 'settings-saved'; page: SettingsPage }
  | { type: 'compaction-saved'; state: CompactionState }
  /** A review, turn, command or request has come or gone, so anything about the session may differ. */
  | { type: 'session-changed'; sessionId: string }
  /** An edit or a comment was stored, which every tab's dialog must show before it runs the plan. */
  | { type: 'words-saved'; sessionId: string }
  | { type: 'run-started' | 'run-changed'; sessionId: string }
  | { type: 'released'; sessionId: string; status: Status }
  | { type: 'plan-read'; plan: PlanStatus }

const TABS = 'great-plan/settings'
/** A message also reaches the other channels of the tab that sent it. */
const THIS_TAB = Math.random()

/** That this session has changed, or without one the settings. */
function tellOtherTabs(sessionId?: string) {
  const channel = new BroadcastChannel(TABS)
  channel.postMessage({ tab: THIS_TAB, sessionId })
  channel.close()
}

/** DSH pushes nothing of ours. Tabs of this browser tell each other, and any other learns when it is next shown. */
export function followOtherTabs(cache: QueryClient) {
  const changed = () => refresh(cache, { type: 'settings-changed-elsewhere' })
  const channel = new BroadcastChannel(TABS)
  channel.onmessage = ({ data: { tab, sessionId } }) => {
    if (tab !== THIS_TAB) void (sessionId ? refresh(cache, { type: 'session-changed', sessionId }) : changed())
  }
  const unsubscribe = focusManager.subscribe(shown => shown && changed())
  return () => {
    channel.close()
    unsubscribe()
  }
}

/** React Query would let a first request that is under way stand in for the new one, though its answer may be older. */
function reread(cache: QueryClient, ...keys: QueryKey[]) {
  return Promise.all(
    keys.map(queryKey => {
      void cache.cancelQueries({ queryKey, predicate: ({ state }) => state.data === undefined })
      return cache.invalidateQueries({ queryKey })
    }),
  )
}

/** Resolves once what is on screen has been read again. */
export async function refresh(cache: QueryClient, change: Change): Promise<unknown> {
  switch (change.type) {
    case 'reconnected':
      return reread(cache, [])
    case 'settings-saved':
      cache.setQueryData(SETTINGS_KEY, change.page)
      tellOtherTabs()
      return reread(cache, SESSIONS_KEY)
    case 'checkpoints-cleared':
      tellOtherTabs()
      return reread(cache, SPACE_KEY, SESSIONS_KEY)
    case 'compaction-saved':
      tellOtherTabs()
      return cache.setQueryData([...SETTINGS_KEY, 'compaction'], change.state)
    case 'settings-changed-elsewhere':
      return reread(cache, SETTINGS_KEY, SESSIONS_KEY)
    case 'words-saved':
      tellOtherTabs(change.sessionId)
      return reread(cache, sessionKey(change.sessionId))
    case 'session-changed':
      return reread(cache, sessionKey(change.sessionId))
    case 'run-started':
    case 'run-changed':
      return reread(cache, statusKey(change.sessionId), runsKey(change.sessionId))
    case 'any-run-changed':
      return reread(cache, PLANS_KEY)
    case 'released':
      return cache.setQueryData(statusKey(change.sessionId), change.status)
    case 'plan-read':
      return cache.setQueryData<Status>(
        statusKey(change.plan.review.sessionId),
        old => old && { ...old, plan: change.plan },
      )
  }
}

export function useRefresh() {
  const cache = useQueryClient()
  return useCallback((change: Change) => refresh(cache, change), [cache])
}

/** Nothing tells us that a file was changed in an editor beside the page, so the status is read as the user comes back. */
export function useRereadOnReturn(sessionId: string, enabled: boolean) {
  const cache = useQueryClient()
  useEffect(() => {
    if (!enabled) return undefined
    const listening = new AbortController()
    const onReturn = () => void reread(cache, statusKey(sessionId))
    addEventListener('focus', onReturn, { signal: listening.signal })
    document.documentElement.addEventListener('pointerenter', onReturn, { signal: listening.signal })
    return () => listening.abort()
  }, [cache, sessionId, enabled])
}
