/** What a session's header and its Plan tab, which DSH mounts apart, need to know of each other. */
import { useEffect, useSyncExternalStore } from 'react'
import { focusComposer } from '../dsh/composer.ts'
import { showChat } from '../dsh/tabs.tsx'
import { createStore } from '../store.ts'
import { useSessionLink } from './useSessionLink.ts'

const planTab = createStore<string | undefined>(undefined)
const chatWanted = createStore<string | undefined>(undefined)

/** While it is shown, the tab does the watching and offers the next step. */
export function useAsPlanTab(sessionId: string, ready: boolean) {
  useEffect(() => {
    if (!ready) return
    planTab.update(() => sessionId)
    return () => planTab.update(shown => (shown === sessionId ? undefined : shown))
  }, [sessionId, ready])
}

export const usePlanTabShown = (sessionId: string) =>
  useSyncExternalStore(planTab.subscribe, planTab.getSnapshot) === sessionId

/**
 * Leads to a session's chat. DSH would open it on the tab last used there, and two Plan tabs of a run look the same.
 */
export function useChatLink(from: string) {
  const link = useSessionLink()
  function follow(sessionId: string) {
    chatWanted.update(() => sessionId)
    if (sessionId !== from) link.follow(sessionId)
  }
  return { ...link, follow }
}

/** The other end of `useChatLink`. */
export function useChatWhenWanted(sessionId: string) {
  const wanted = useSyncExternalStore(chatWanted.subscribe, chatWanted.getSnapshot) === sessionId
  useEffect(() => {
    if (!wanted) return
    chatWanted.update(() => undefined)
    showChat()
    focusComposer()
  }, [wanted])
}
