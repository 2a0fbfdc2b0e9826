/** Changing the plan of a run that has begun. */
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query'
import { useEffect, useState } from 'react'
import { LIMITS, type RequestOf, type Run, type RunRef } from '../../host/contract.ts'
import { thisEditor } from '../plan/run-drafts.ts'
import { runsKey } from './queries.ts'
import { useCall } from './useCall.ts'
import { useRefresh } from './useRefresh.ts'

/** The text comes back with its phases, since the field may have moved on. */
export function useEditPreview(run: Run, text: string, enabled: boolean) {
  const call = useCall()
  return useQuery({
    queryKey: ['run-edit', run.ref, run.edits.length, run.started, run.phases.map(({ check }) => check), text],
    queryFn: async ({ signal }) => ({ text, ...(await call('run.editPreview', { run: run.ref, text }, signal)) }),
    placeholderData: keepPreviousData,
    gcTime: 0,
    enabled,
  })
}

/** Keeps the next phase from starting by itself, for as long as the caller is mounted. */
export function useEditorOpen(ref: RunRef) {
  const call = useCall()
  const [request] = useState(() => ({ run: ref, editor: thisEditor() }))
  // If the host does not hear of the closing, the hold lapses by itself, and the tab shows it until then.
  useEffect(() => () => void Promise.allSettled([call('run.editing', { ...request, open: false })]), [call, request])
  return useQuery({
    queryKey: ['run-editing', request],
    queryFn: () => call('run.editing', { ...request, open: true }),
    // A browser wakes a hidden tab's timers once a minute.
    refetchInterval: (LIMITS.editingSeconds * 1000) / 4,
    refetchIntervalInBackground: true,
    gcTime: 0,
  })
}

export function useFileChange(sessionId: string, run: Run) {
  const call = useCall()
  const enabled = run.reason === 'file'
  return useQuery({
    queryKey: [...runsKey(sessionId), 'file-change', run.ref, enabled],
    queryFn: () => call('run.fileChange', { run: run.ref }),
    gcTime: 0,
    enabled,
  })
}

/** `onDone` comes before the run is read again. */
export function usePlanChange<E extends 'run.edit' | 'run.fileAnswer'>(
  sessionId: string,
  endpoint: E,
  onDone: () => void,
) {
  const call = useCall()
  const refresh = useRefresh()
  return useMutation({
    mutationFn: (request: RequestOf<E>) => call(endpoint, request),
    onSuccess: onDone,
    onSettled: () => refresh({ type: 'run-changed', sessionId }),
  })
}
