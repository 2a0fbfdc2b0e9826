import { createContext, useContext, useSyncExternalStore } from 'react'
import type { HostServices } from '../dsh/port.ts'

export const HostContext = createContext<HostServices | null>(null)

export function useHost() {
  return useContext(HostContext)!
}

export function useCurrentSession() {
  const { currentSession } = useHost()
  return useSyncExternalStore(currentSession.subscribe, currentSession.getSnapshot)
}
