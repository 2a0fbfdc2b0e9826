import { focusManager, useQuery } from '@tanstack/react-query'
import { createContext, useContext, useSyncExternalStore } from 'react'
import type { Cursor } from '../../host/contract.ts'
import { countNeedingUser, isBehind, type NewsStore } from '../news/news.ts'
import { type Change, useRefresh } from './useRefresh.ts'

export const NewsContext = createContext<NewsStore | null>(null)

function useNews<T>(pick: (heard: ReturnType<NewsStore['getSnapshot']>) => T) {
  const store = useContext(NewsContext)!
  return useSyncExternalStore(store.subscribe, () => pick(store.getSnapshot()))
}

export const useCountNeedingUser = () => useNews(countNeedingUser)

/**
 * Once something behind the cursor has changed, has it read again, which brings the next cursor. A hidden page waits
 * until it is shown. Returns whether the host is out of reach.
 */
export function useCatchUp(cursor: Cursor | undefined, change: Change) {
  const refresh = useRefresh()
  const visible = useSyncExternalStore(focusManager.subscribe, () => focusManager.isFocused())
  const behind = useNews(({ latest }) => !!cursor && !!latest && isBehind(cursor, latest))
  const boot = useNews(({ latest }) => latest?.boot)
  useQuery({
    queryKey: ['catch-up', change, cursor, boot],
    queryFn: () => refresh(change).then(() => null),
    enabled: visible && behind,
    gcTime: 0,
  })
  return useNews(({ cutOff }) => cutOff)
}
