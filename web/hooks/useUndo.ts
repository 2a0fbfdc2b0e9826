import { useMutation, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import type { RunRef, UndoConsent } from '../../host/contract.ts'
import { problemOf } from '../failure.ts'
import { runsKey } from './queries.ts'
import { useCall } from './useCall.ts'
import { useRefresh } from './useRefresh.ts'

/** The position of the first phase to take back, or the last undo itself. */
export type UndoTarget = number | 'reinstate'

/** What an undo would do. `consent` is there once the user can agree to what is on screen. */
export function useUndoPreview(sessionId: string, run: RunRef, target: UndoTarget, enabled = true) {
  const call = useCall()
  const query = useQuery({
    queryKey: [...runsKey(sessionId), 'undo', run, target],
    queryFn: () =>
      target === 'reinstate'
        ? call('run.reinstatePreview', { run })
        : call('run.undoPreview', { run, position: target }),
    // The user may have gone to look at a file, and changed it.
    refetchOnWindowFocus: true,
    gcTime: 0,
    enabled,
  })
  const preview = enabled && !query.error ? query.data : undefined
  // Giving up a file holds only for the state of the files that the user saw.
  const [ticked, setTicked] = useState<{ digest: string; overwrite: string[] }>()
  const overwrite = ticked && ticked.digest === preview?.digest ? ticked.overwrite : []
  return {
    query,
    preview,
    overwrite,
    setOverwrite: (paths: string[]) => setTicked({ digest: preview!.digest, overwrite: paths }),
    consent: preview && !preview.obstacle ? { digest: preview.digest, overwrite } : undefined,
  }
}
export type UndoPreviewing = ReturnType<typeof useUndoPreview>

export function useUndo(sessionId: string, run: RunRef, target: UndoTarget, onDone: () => void) {
  const call = useCall()
  const refresh = useRefresh()
  const { mutate, error, isPending } = useMutation({
    mutationFn: (consent: UndoConsent) =>
      target === 'reinstate'
        ? call('run.reinstate', { run, ...consent })
        : call('run.undo', { run, position: target, ...consent }),
    onSuccess: onDone,
    onSettled: () => refresh({ type: 'run-changed', sessionId }),
  })
  return { undo: mutate, underWay: isPending, problem: error ? problemOf(error) : undefined }
}
