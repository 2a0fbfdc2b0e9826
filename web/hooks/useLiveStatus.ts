import { useIsMutating } from '@tanstack/react-query'
import { useEffect, useRef } from 'react'
import type { HeaderEntryProps } from '../dsh/port.ts'
import { sessionKey, useStatus } from './queries.ts'
import { useRefresh } from './useRefresh.ts'

/** The status of an open session. It asks once on opening, then only when DSH shows that the answer has changed. */
export function useLiveStatus({ sessionId, reviewKey, running }: HeaderEntryProps) {
  const refresh = useRefresh()
  const status = useStatus(sessionId)
  const standing = status.data?.plan?.standing
  const state = standing?.state
  const acting = useIsMutating({ mutationKey: sessionKey(sessionId) }) > 0
  const seen = useRef({ reviewKey, running })
  const outdated = useRef(false)
  const checkedReview = useRef<string | undefined>(undefined)

  useEffect(() => {
    const before = seen.current
    seen.current = { reviewKey, running }
    const reviewEnded = before.reviewKey !== undefined && before.reviewKey !== reviewKey
    const turnEnded = before.running && !running
    outdated.current ||= reviewEnded || turnEnded
    // Asking in the middle of this tab's own action would only slow it down.
    if (!outdated.current || acting) return
    outdated.current = false
    void refresh({ type: 'session-changed', sessionId })
  }, [refresh, sessionId, reviewKey, running, acting])

  // DSH may replay a waiting review just after the session opens, when the first answer already covers it.
  useEffect(() => {
    if (reviewKey === undefined || status.isFetching || checkedReview.current === reviewKey) return
    checkedReview.current = reviewKey
    if (state !== 'pending' && state !== 'working') void refresh({ type: 'session-changed', sessionId })
  }, [refresh, sessionId, reviewKey, state, status.isFetching])

  return status
}
