import { useEffect, useRef, type ReactNode } from 'react'
import css from './Step.module.css'

/**
 * One view of the dialog. The button that led here is gone or was disabled, so the focus moves to the view itself,
 * where Enter does nothing. That happens again, with a scroll to the top, whenever `alert` changes.
 */
export function Step({ alert, children }: { alert?: unknown; children: ReactNode }) {
  const step = useRef<HTMLDivElement>(null)
  useEffect(() => step.current!.focus(), [])
  useEffect(() => {
    if (!alert) return
    step.current!.focus()
    step.current!.firstElementChild!.scrollTop = 0
  }, [alert])
  return (
    <div ref={step} className={css.step} tabIndex={-1}>
      {children}
    </div>
  )
}
