/** The tabs of a session. DSH has no service to choose one, so its markup is used. */
import { useLayoutEffect, useRef, type ReactNode } from 'react'
import css from './tabs.module.css'

const tabs = () => [...document.querySelectorAll<HTMLElement>('header [role="tab"]')]

export const showChat = () => tabs()[0]?.click()

export function showTab(label: string) {
  const tab = tabs().find(({ textContent }) => textContent === label)
  tab?.click()
  tab?.focus()
}

/** A column as wide as the chat's. The tabs share one scroller, which the chat leaves at its end. */
export function TabPage({ label, children }: { label: string; children: ReactNode }) {
  const page = useRef<HTMLElement>(null)
  useLayoutEffect(() => void page.current!.closest('[data-conversation-scroll]')?.scrollTo(0, 0), [])
  return (
    <section ref={page} className={css.page} aria-label={label}>
      {children}
    </section>
  )
}
