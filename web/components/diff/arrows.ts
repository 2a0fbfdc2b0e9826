import type { KeyboardEvent } from 'react'

const STEPS: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 }

/** Moves the focus among the elements that match `selector`, which then need only one stop for Tab. */
export function moveByArrows(event: KeyboardEvent, selector: string) {
  const step = STEPS[event.key]
  const from = event.target as HTMLElement
  if (!step || !from.matches(selector)) return
  event.preventDefault()
  const all = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)]
  all[all.indexOf(from) + step]?.focus()
}
