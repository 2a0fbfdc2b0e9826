/** The review card has a slot. The header learns from our seat in it whether that card is the one on show. */
import { useLayoutEffect, useSyncExternalStore } from 'react'
import { createStore } from '../../store.ts'
import type { WebPort } from '../port.ts'
import { AmongCardActions, InHeader } from '../seats.tsx'
import { type Statuses, waitingReview } from './status.ts'

interface CardSeatProps {
  sessionId: string
  review: { callId?: string }
  requestKey: string
}

interface HeaderSeatProps {
  sessionId: string
  useSessionStatus?<T>(selector: (statuses: Statuses) => T): T
}

export function sessionEntries({ Card, Header }: Parameters<WebPort['addEntries']>[0]) {
  const seated = createStore<string[]>([])

  function CardSeat({ sessionId, review, requestKey }: CardSeatProps) {
    useLayoutEffect(() => {
      seated.update(keys => [...keys, requestKey])
      return () => seated.update(keys => keys.toSpliced(keys.indexOf(requestKey), 1))
    }, [requestKey])
    return review.callId === undefined ? null : (
      <AmongCardActions>
        <Card sessionId={sessionId} />
      </AmongCardActions>
    )
  }

  /** The hook comes from a plugin that can load after ours, and DSH drops for good an entry that has thrown. */
  function HeaderSeat({ sessionId, useSessionStatus }: HeaderSeatProps) {
    return useSessionStatus && <LiveHeader sessionId={sessionId} useSessionStatus={useSessionStatus} />
  }

  function LiveHeader({ sessionId, useSessionStatus }: Required<HeaderSeatProps>) {
    const reviewKey = useSessionStatus(statuses => waitingReview(statuses, sessionId)?.key)
    const running = useSessionStatus(statuses => statuses.get(sessionId)?.running === true)
    const cardReplaced = useSyncExternalStore(
      seated.subscribe,
      () => reviewKey !== undefined && !seated.getSnapshot().includes(reviewKey),
    )
    return (
      <InHeader>
        <Header sessionId={sessionId} reviewKey={reviewKey} running={running} cardReplaced={cardReplaced} />
      </InHeader>
    )
  }

  return { CardSeat, HeaderSeat }
}
