import { useState } from 'react'

const keyOf = (sessionId: string) => `great-plan/1/note/${sessionId}`

export function discardNote(sessionId: string) {
  localStorage.removeItem(keyOf(sessionId))
}

/** The note for the executor. It belongs to the session, so it outlasts a new draft of the plan. */
export function useNote(sessionId: string) {
  const [note, setNote] = useState(() => localStorage.getItem(keyOf(sessionId)) ?? '')
  function changeNote(text: string) {
    setNote(text)
    if (text === '') discardNote(sessionId)
    else localStorage.setItem(keyOf(sessionId), text)
  }
  return [note, changeNote] as const
}
