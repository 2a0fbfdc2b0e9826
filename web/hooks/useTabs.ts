/** What a session's header and its Plan tab, which DSH mounts apart, need to know of each other. */
import { useEffect, useSyncExternalStore } from 'react'
import { useTranslation } from 'react-i18next'
import type { ListedRun } from '../../host/contract.ts'
import { focusComposer } from '../dsh/composer.ts'
import type { HostServices } from '../dsh/port.ts'
import { showChat, showTab } from '../dsh/tabs.tsx'
import { runId } from '../plan/runs.ts'
import { createStore } from '../store.ts'
import { useSessionLink } from './useSessionLink.ts'

const planTab = createStore<string | undefined>(undefined)
const chatWanted = createStore<string | undefined>(undefined)
const runWanted = createStore<ListedRun | undefined>(undefined)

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

/** Leads to a run in its Plan tab. */
export async function showRun(host: HostServices, run: ListedRun) {
  await host.openSession(run.sessionId)
  runWanted.update(() => run)
}

function useRunWanted(sessionId: string) {
  const run = useSyncExternalStore(runWanted.subscribe, runWanted.getSnapshot)
  return run?.sessionId === sessionId ? run : undefined
}

/** The header's end of `showRun`. */
export function usePlanTabWhenWanted(sessionId: string) {
  const label = useTranslation().t('runs.tab')
  const wanted = useRunWanted(sessionId)
  useEffect(() => {
    if (wanted) showTab(label)
  }, [wanted, label])
}

/** And the tab's. */
export function useRunWhenWanted(sessionId: string, choose: (id: string) => void) {
  const wanted = useRunWanted(sessionId)
  useEffect(() => {
    if (!wanted) return
    runWanted.update(() => undefined)
    choose(runId(wanted.ref))
  }, [wanted, choose])
}
