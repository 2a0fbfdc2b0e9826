/** The tabs of a session. DSH has no service to choose one, so its markup is used. */
import { useLayoutEffect, useRef, type ReactNode } from 'react'
import css from './tabs.module.css'

const tabs = () => [...document.querySelectorAll<HTMLElement>('header [role="tab"]')]

export const showChat = () => tabs()[0]?.click()

const named = (label: string, elements: Iterable<HTMLElement>) =>
  [...elements].find(({ textContent }) => textContent === label)

/** Later releases move the tabs that do not fit into a More menu, which follows the others. */
function showFromMoreMenu(label: string) {
  const more = document.querySelector<HTMLElement>('header [role="tablist"] + * [aria-haspopup="menu"]')
  if (!more) return
  if (more.getAttribute('aria-expanded') !== 'true') more.click()
  // React draws the menu only once the current event or effect is over.
  setTimeout(() => {
    const item = named(label, document.querySelectorAll<HTMLElement>('[role="menu"] button'))
    // If the tab is not there either, a second click closes the menu.
    const target = item ?? more
    target.click()
    more.focus()
  })
}

export function showTab(label: string) {
  const tab = named(label, tabs())
  if (!tab) return showFromMoreMenu(label)
  tab.click()
  tab.focus()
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
