import { useIsMutating } from '@tanstack/react-query'
import { useEffect, useRef } from 'react'
import type { HeaderEntryProps } from '../dsh/port.ts'
import { sessionKey, useStatus } from './queries.ts'
import { useRefresh } from './useRefresh.ts'

/** The status of an open session. All that was read of the session is read again when a review or turn comes or goes. */
export function useLiveStatus({ sessionId, reviewKey, running }: HeaderEntryProps) {
  const refresh = useRefresh()
  const status = useStatus(sessionId)
  const acting = useIsMutating({ mutationKey: sessionKey(sessionId) }) > 0
  // A status that another component has already read may be older than the review.
  const seen = useRef({ reviewKey: status.data ? undefined : reviewKey, running })
  const outdated = useRef(false)

  useEffect(() => {
    const before = seen.current
    seen.current = { reviewKey, running }
    outdated.current ||= before.reviewKey !== reviewKey || before.running !== running
    const isNewReview = reviewKey !== undefined && before.reviewKey !== reviewKey
    // This tab's own action passes through states that are not worth showing, so the refresh follows it.
    if (!outdated.current || (acting && !isNewReview)) return
    outdated.current = false
    void refresh({ type: 'session-changed', sessionId })
  }, [refresh, sessionId, reviewKey, running, acting])

  return status
}
