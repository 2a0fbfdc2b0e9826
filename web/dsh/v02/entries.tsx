/** The 0.2.x review card has a slot. The header learns from our seat in it whether that card is the one on show. */
import { useLayoutEffect, useSyncExternalStore } from 'react'
import type { WebPort } from '../port.ts'

interface CardSeatProps {
  sessionId: string
  review: { callId?: string }
  requestKey: string
}

interface Status {
  running: boolean | undefined
  pendingInteraction: { kind: string; key: string; questions: readonly { intent?: { callId?: string } }[] } | undefined
}

interface HeaderSeatProps {
  sessionId: string
  useSessionStatus<T>(selector: (statuses: ReadonlyMap<string, Status>) => T): T
}

/** Another plugin can ask for a review too. Only `exit_plan_mode` names a call, and only those plans are ours to run. */
function reviewKeyOf(pending: Status['pendingInteraction']) {
  return pending?.kind === 'plan-review' && pending.questions[0]?.intent?.callId !== undefined ? pending.key : undefined
}

export function sessionEntries({ Card, Header }: Parameters<WebPort['addEntries']>[0]) {
  const seated = new Set<{ requestKey: string }>()
  const listeners = new Set<() => void>()
  const subscribe = (listener: () => void) => {
    listeners.add(listener)
    return () => void listeners.delete(listener)
  }

  function CardSeat({ sessionId, review, requestKey }: CardSeatProps) {
    useLayoutEffect(() => {
      const seat = { requestKey }
      seated.add(seat)
      listeners.forEach(listener => listener())
      return () => {
        seated.delete(seat)
        listeners.forEach(listener => listener())
      }
    }, [requestKey])
    return review.callId === undefined ? null : <Card sessionId={sessionId} compact />
  }

  function HeaderSeat({ sessionId, useSessionStatus }: HeaderSeatProps) {
    const reviewKey = useSessionStatus(statuses => reviewKeyOf(statuses.get(sessionId)?.pendingInteraction))
    const running = useSessionStatus(statuses => statuses.get(sessionId)?.running === true)
    const cardReplaced = useSyncExternalStore(
      subscribe,
      () => reviewKey !== undefined && ![...seated].some(seat => seat.requestKey === reviewKey),
    )
    return <Header sessionId={sessionId} reviewKey={reviewKey} running={running} cardReplaced={cardReplaced} />
  }

  return { CardSeat, HeaderSeat }
}
