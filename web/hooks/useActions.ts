import { useMutation } from '@tanstack/react-query'
import type { ReviewRef } from '../../host/contract.ts'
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

/** Makes the other of two plans the session's latest. It is pending until the dialog shows that one. */
export function useSwitchPlan(sessionId: string, onSwitched: (review: ReviewRef) => void) {
  const call = useCall()
  const refresh = useRefresh()
  const { report } = useFlow(sessionId)
  const { mutate, isPending, variables } = useMutation({
    mutationKey: sessionKey(sessionId),
    mutationFn: (review: ReviewRef) =>
      call('choose', { review }).finally(() => refresh({ type: 'session-changed', sessionId })),
    onSuccess: (_, review) => onSwitched(review),
    onError: report,
  })
  return { switchTo: mutate, switchingTo: isPending ? variables : undefined }
}
