/** Places for our entries where DSH has no slot. */
import { useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import { createPortal } from 'react-dom'
import css from './seats.module.css'

/** In a narrower header, labelled buttons would squeeze out the session's title. */
const ROOMY_HEADER_PX = 880

/** Moving a seat leaves what React draws in it mounted. */
function createSeat() {
  return Object.assign(document.createElement('div'), { className: css.seat })
}

/** Puts the seat before the review card's own buttons, if the card is as we know it. Returns the way to undo that. */
function sitOnCard(seat: HTMLElement, card: Element | null | undefined) {
  const row = card?.querySelector('[role="status"] + :has(> button)')
  row?.classList.add(css.actions!)
  row?.prepend(seat)
  return (
    row &&
    (() => {
      row.classList.remove(css.actions!)
      seat.remove()
    })
  )
}

/** Draws its children at the seat that `place` chooses, given the spot where they would otherwise be. */
function Seated({ place, children }: { place(seat: HTMLElement, spot: HTMLElement): () => void; children: ReactNode }) {
  const spot = useRef<HTMLDivElement>(null)
  const [seat] = useState(createSeat)
  useLayoutEffect(() => {
    spot.current!.append(seat)
    return place(seat, spot.current!)
  }, [place, seat])
  return (
    <div ref={spot} className={css.seat}>
      {createPortal(children, seat)}
    </div>
  )
}

const placeOnCard = (seat: HTMLElement, spot: HTMLElement) =>
  sitOnCard(seat, spot.closest('[data-plan-review-key]')) ?? (() => {})

function placeInHeader(seat: HTMLElement, spot: HTMLElement) {
  const header = spot.closest('header')
  if (!header) return () => {}
  const place = () => {
    const roomy = header.offsetWidth >= ROOMY_HEADER_PX
    if (roomy === spot.contains(seat)) return
    const tabs = header.querySelector('[role="tablist"]')
    if (roomy) spot.append(seat)
    else if (tabs) tabs.before(seat)
    else header.append(seat)
  }
  // A move changes the header's height, which an observer may not do within its own callback.
  let frame = 0
  const observer = new ResizeObserver(() => {
    cancelAnimationFrame(frame)
    frame = requestAnimationFrame(place)
  })
  observer.observe(header)
  place()
  return () => {
    observer.disconnect()
    cancelAnimationFrame(frame)
    seat.remove()
  }
}

/** For a slot inside the review card: among the card's own buttons. */
export const AmongCardActions = ({ children }: { children: ReactNode }) => (
  <Seated place={placeOnCard}>{children}</Seated>
)

/** For a slot inside the session's header: beside the title, or in a row of its own below it. */
export const InHeader = ({ children }: { children: ReactNode }) => <Seated place={placeInHeader}>{children}</Seated>
