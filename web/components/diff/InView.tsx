import { type ReactNode, useEffect, useRef, useState } from 'react'

interface Props {
  /** How high the content is likely to be, in pixels. */
  estimate: number
  /** The content is drawn wherever it is. */
  pinned?: boolean
  className?: string
  /** Gets the height that its place had, which content that is still loading should keep. */
  children(height: number): ReactNode
}

const MARGIN = '600px 0px'

/** Draws its content only near the visible part of the `data-scroller` around it, and keeps its place otherwise. */
export function InView({ estimate, pinned, className, children }: Props) {
  const place = useRef<HTMLDivElement>(null)
  const [isNear, setNear] = useState(false)
  const [measured, setMeasured] = useState<number>()

  useEffect(() => {
    const element = place.current!
    function follow(entries: IntersectionObserverEntry[]) {
      const { isIntersecting, boundingClientRect } = entries.at(-1)!
      if (isIntersecting) return setNear(true)
      // Removing what has the focus would throw the keyboard out.
      if (!element.hasChildNodes() || element.contains(document.activeElement)) return
      setMeasured(boundingClientRect.height)
      setNear(false)
    }
    const observer = new IntersectionObserver(follow, { root: element.closest('[data-scroller]'), rootMargin: MARGIN })
    observer.observe(element)
    return () => observer.disconnect()
  }, [])

  const height = measured ?? estimate
  const isDrawn = isNear || pinned
  return (
    <div ref={place} className={className} style={isDrawn ? undefined : { height }}>
      {isDrawn && children(height)}
    </div>
  )
}
