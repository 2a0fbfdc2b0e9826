import { useMutation, useQuery } from '@tanstack/react-query'
import { sessionKey } from './queries.ts'
import { useCall } from './useCall.ts'
import { useFlow } from './useFlow.ts'
import { useRefresh } from './useRefresh.ts'

/** The workspace's likely plan files. Opening one shows it in the dialog, or there says why it cannot be. */
export function usePlanFiles(sessionId: string) {
  const call = useCall()
  const refresh = useRefresh()
  const flow = useFlow(sessionId)
  const query = useQuery({
    queryKey: [...sessionKey(sessionId), 'plan-files'],
    queryFn: ({ signal }) => call('plan.files', { sessionId }, signal),
    gcTime: 0,
  })
  const { mutate, isPending, variables } = useMutation({
    mutationKey: sessionKey(sessionId),
    mutationFn: (path: string) => call('plan.open', { sessionId, path }),
    onSuccess: flow.open,
    onError: flow.report,
    onSettled: () => refresh({ type: 'session-changed', sessionId }),
  })
  return { query, open: mutate, opening: isPending ? variables : undefined }
}
