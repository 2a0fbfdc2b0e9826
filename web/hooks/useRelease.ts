import { useMutation, useQueryClient } from '@tanstack/react-query'
import { problemOf } from '../failure.ts'
import { statusQuery } from './queries.ts'
import { useCall } from './useCall.ts'
import { useDialogStore } from './useDialogStore.ts'

/** Stops the host from putting this session's plan back after compaction. */
export function useRelease(sessionId: string) {
  const call = useCall()
  const dialog = useDialogStore()
  const queryClient = useQueryClient()
  const { mutate } = useMutation({
    mutationFn: () => call('release', { sessionId }),
    onSuccess: status => queryClient.setQueryData(statusQuery(call, sessionId).queryKey, status),
    onError: error => dialog.set({ sessionId, problem: problemOf(error) }),
  })
  return () => mutate()
}
