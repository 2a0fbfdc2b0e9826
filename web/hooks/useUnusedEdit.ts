import { useMemo, useState } from 'react'

/** Typing that "Use this version" has not yet sent to the host. `of` is the hash of the plan that it began on. */
export interface UnusedEdit {
  of: string
  text: string
}

const keyOf = (sessionId: string) => `great-plan/2/edit/${sessionId}`

export function discardUnusedEdit(sessionId: string) {
  localStorage.removeItem(keyOf(sessionId))
}

function read(sessionId: string): UnusedEdit | undefined {
  const stored = localStorage.getItem(keyOf(sessionId))
  const cut = stored?.indexOf('\n') ?? -1
  return stored === null ? undefined : { of: stored.slice(0, cut), text: stored.slice(cut + 1) }
}

/** `found` is what was there on mounting. `keep` draws nothing, so that it can run on every key. */
export function useUnusedEdit(sessionId: string) {
  const [found, setFound] = useState(() => read(sessionId))
  const actions = useMemo(
    () => ({
      keep: ({ of, text }: UnusedEdit) => localStorage.setItem(keyOf(sessionId), `${of}\n${text}`),
      discard() {
        discardUnusedEdit(sessionId)
        setFound(undefined)
      },
    }),
    [sessionId],
  )
  return { found, ...actions }
}
