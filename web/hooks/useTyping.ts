import { useEffect, useRef, useState } from 'react'

/** The longer the plan, the more it costs to draw again, so the longer the pause in typing that it waits for. */
const pauseFor = (text: string) => 200 + text.length / 200

/** Follows the editor's field. `settled` is its text at the last pause in typing. */
export function useTyping(initial: string) {
  // The field holds the text. Were it state, every key would draw the outline and the rendering again.
  const latest = useRef(initial)
  const [settled, setSettled] = useState(initial)
  const [typing, setTyping] = useState(false)
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined)
  useEffect(() => () => clearTimeout(timer.current), [])

  function settle(text = latest.current) {
    clearTimeout(timer.current)
    latest.current = text
    setSettled(text)
    setTyping(false)
    return text
  }

  function typed(text: string) {
    latest.current = text
    setTyping(true)
    clearTimeout(timer.current)
    timer.current = setTimeout(() => settle(), pauseFor(text))
  }

  return { latest, settled, typing, settle, typed }
}
