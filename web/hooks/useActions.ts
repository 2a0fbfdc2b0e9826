import { useMutation } from '@tanstack/react-query'
import { failAs } from '../failure.ts'
import { sessionKey } from './queries.ts'
import { useCall } from './useCall.ts'
import { useFlow } from './useFlow.ts'
import { useHost } from './useHost.ts'
import { useRefresh } from './useRefresh.ts'

/** What can be done to a session's plan besides running it. Failures show in the dialog. */
export function useActions(sessionId: string) {
  const call = useCall()
  const host = useHost()
  const refresh = useRefresh()
  const { close, report } = useFlow(sessionId)
  const dismiss = useMutation({
    mutationKey: sessionKey(sessionId),
    mutationFn: () => host.dismissReview(sessionId).catch(failAs('not-dismissed')),
    onSuccess: close,
    onError: report,
  })
  return {
    backToEditing: () => dismiss.mutate(),
    release: () =>
      call('release', { sessionId }).then(status => refresh({ type: 'released', sessionId, status }), report),
  }
}
