import { useSyncExternalStore } from 'react'
import { type Discarded, discardedJson, followTyping, hasUnusedEdit, type Owner, unusedEdits } from '../plan/typing.ts'

/** The latest typing on this plan that was never used. */
export function useUnusedEdit(plan: Owner) {
  useSyncExternalStore(followTyping, () => unusedEdits(plan).at(-1)?.text)
  return unusedEdits(plan).at(-1)
}

/** It does not draw its component again on every key, as `useUnusedEdit` would. */
export function useHasUnusedEdit(plan: Owner | null | undefined) {
  return useSyncExternalStore(followTyping, () => Boolean(plan && hasUnusedEdit(plan)))
}

export function useDiscarded(plan: Owner) {
  const json = useSyncExternalStore(followTyping, () => discardedJson(plan))
  return json === null ? undefined : (JSON.parse(json) as Discarded)
}
