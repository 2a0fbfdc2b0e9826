/** The one place that decides what each event does to what we have read from the host. */
import { useQueryClient, type QueryClient } from '@tanstack/react-query'
import { useCallback } from 'react'
import type { PlanStatus, SettingsPage, Status } from '../../host/contract.ts'
import { SESSIONS_KEY, sessionKey, SETTINGS_KEY, statusKey } from './queries.ts'

type Change =
  | { type: 'reconnected' }
  | { type: 'settings-saved'; page: SettingsPage }
  /** A review, turn, command or request has come or gone, so anything about the session may differ. */
  | { type: 'session-changed' | 'run-started'; sessionId: string }
  | { type: 'released'; sessionId: string; status: Status }
  | { type: 'plan-read'; plan: PlanStatus }

/** Resolves once what is on screen has been read again. */
export async function refresh(cache: QueryClient, change: Change): Promise<unknown> {
  switch (change.type) {
    case 'reconnected': return cache.invalidateQueries({ queryKey: SESSIONS_KEY }, { cancelRefetch: false })
    case 'settings-saved':
      cache.setQueryData(SETTINGS_KEY, change.page)
      return cache.invalidateQueries({ queryKey: SESSIONS_KEY })
    case 'session-changed': return cache.invalidateQueries({ queryKey: sessionKey(change.sessionId) })
    case 'run-started': return cache.invalidateQueries({ queryKey: statusKey(change.sessionId) })
    case 'released': return cache.setQueryData(statusKey(change.sessionId), change.status)
    case 'plan-read':
      return cache.setQueryData<Status>(statusKey(change.plan.review.sessionId), old => old && { ...old, plan: change.plan })
  }
}

export function useRefresh() {
  const cache = useQueryClient()
  return useCallback((change: Change) => refresh(cache, change), [cache])
}
