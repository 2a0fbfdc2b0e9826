import { useMutation } from '@tanstack/react-query'
import { problemOf } from '../failure.ts'
import { useHost } from './useHost.ts'

/** Follows a link to a session. `problem` says why that did not work, until `reset`. */
export function useSessionLink() {
  const host = useHost()
  const { mutate, error, reset } = useMutation({ mutationFn: (sessionId: string) => host.openSession(sessionId) })
  return { follow: (sessionId: string) => mutate(sessionId), problem: error ? problemOf(error) : undefined, reset }
}
