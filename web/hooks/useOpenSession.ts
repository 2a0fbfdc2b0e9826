import { useMutation } from '@tanstack/react-query'
import { failAs } from '../failure.ts'
import { useHost } from './useHost.ts'

export function useOpenSession() {
  const host = useHost()
  return useMutation({ mutationFn: (sessionId: string) => host.openSession(sessionId).catch(failAs('session-not-opened')) })
}
