/** The rc.8 review card has no slot, so a header component portals our entry into the card's action row. */
import { useLayoutEffect, useState } from 'react'
import { createPortal } from 'react-dom'
import type { WebPort } from '../port.ts'
import { createSeat, InHeader, sitOnCard } from '../seats.tsx'
import { waitingReview, type Snapshot } from './review.ts'

interface SlotProps {
  sessionId: string
  useSession<T>(selector: (snapshot: Snapshot) => T): T
}

const cardOf = (reviewKey: string) =>
  [...document.querySelectorAll<HTMLElement>('[data-plan-review-key]')].find(
    card => card.dataset.planReviewKey === reviewKey,
  )

/** An element of ours at the start of the action row: null without a native card, undefined before looking. */
function useSeat(reviewKey: string | undefined) {
  const [seat, setSeat] = useState<HTMLElement | null>()
  useLayoutEffect(() => {
    if (reviewKey === undefined) return
    const element = createSeat()
    let leave: ReturnType<typeof sitOnCard>
    const place = () => {
      if (element.isConnected) return
      leave = sitOnCard(element, cardOf(reviewKey))
      setSeat(leave ? element : null)
    }
    // The card mounts in another slot, at a time of its own, and again after a change of view.
    const observer = new MutationObserver(place)
    observer.observe(document.body, { childList: true, subtree: true })
    place()
    return () => {
      observer.disconnect()
      leave?.()
      setSeat(undefined)
    }
  }, [reviewKey])
  return seat
}

export function sessionEntries({ Card, Header }: Parameters<WebPort['addEntries']>[0]) {
  return function SessionEntries({ sessionId, useSession }: SlotProps) {
    const reviewKey = useSession(snapshot => waitingReview(snapshot)?.key)
    const running = useSession(snapshot => snapshot.running)
    const seat = useSeat(reviewKey)
    return (
      <>
        <InHeader>
          <Header sessionId={sessionId} reviewKey={reviewKey} running={running} cardReplaced={seat === null} />
        </InHeader>
        {seat && createPortal(<Card sessionId={sessionId} />, seat)}
      </>
    )
  }
}
