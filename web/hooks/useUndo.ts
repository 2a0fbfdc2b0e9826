import { useMutation, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import type { RunRef, UndoConsent, UndoFile, UndoOutcome } from '../../host/contract.ts'
import { problemOf } from '../failure.ts'
import { consentTo, tickedIn, type Ticks, withTicks } from '../plan/undo-ticks.ts'
import { runsKey } from './queries.ts'
import { useCall } from './useCall.ts'
import { useRefresh } from './useRefresh.ts'

/** The position of the first phase to take back, the last undo itself, or one file of a phase or of the whole run. */
export type UndoTarget = number | 'reinstate' | { position?: number; path: string }

/** What an undo, or bringing back the files of the one `at` some time, would do. `consent` is there once the user can agree. */
export function useUndoPreview(sessionId: string, run: RunRef, target: UndoTarget | { at: number }, enabled = true) {
  const call = useCall()
  const query = useQuery({
    queryKey: [...runsKey(sessionId), 'undo', run, target],
    queryFn() {
      if (target === 'reinstate') return call('run.reinstatePreview', { run })
      if (typeof target === 'number') return call('run.undoPreview', { run, position: target })
      return 'at' in target
        ? call('run.bringBackPreview', { run, ...target })
        : call('run.undoFilePreview', { run, ...target })
    },
    // The user may have gone to look at a file, and changed it.
    refetchOnWindowFocus: true,
    gcTime: 0,
    enabled,
  })
  const preview = enabled && !query.error ? query.data : undefined
  const [ticks, setTicks] = useState<Ticks>(new Map())
  const atFirst = typeof target === 'object' && 'at' in target ? 'none' : 'safe'
  const ticked = preview ? tickedIn(preview, ticks, atFirst) : new Set<string>()
  return {
    query,
    preview,
    ticked,
    tick: (files: UndoFile[], on: boolean) => setTicks(before => withTicks(before, preview!, files, on)),
    consent: preview && !preview.obstacle ? consentTo(preview, ticked) : undefined,
  }
}
export type UndoPreviewing = ReturnType<typeof useUndoPreview>

function useWriting<Consent>(
  sessionId: string,
  write: (consent: Consent) => Promise<UndoOutcome>,
  onDone: (outcome: UndoOutcome) => void,
) {
  const refresh = useRefresh()
  const { mutate, error, isPending } = useMutation({
    mutationFn: write,
    onSuccess: onDone,
    onSettled: () => refresh({ type: 'run-changed', sessionId }),
  })
  return { write: mutate, underWay: isPending, problem: error ? problemOf(error) : undefined }
}

export function useUndo(sessionId: string, run: RunRef, target: UndoTarget, onDone: (outcome: UndoOutcome) => void) {
  const call = useCall()
  function undo(consent: UndoConsent) {
    if (target === 'reinstate') return call('run.reinstate', { run, ...consent })
    if (typeof target === 'number') return call('run.undo', { run, position: target, ...consent })
    return call('run.undoFile', { run, ...target, ...consent })
  }
  return useWriting(sessionId, undo, onDone)
}

export function useBringBack(sessionId: string, run: RunRef, at: number, onDone: (outcome: UndoOutcome) => void) {
  const call = useCall()
  const bringBack = (chosen: { digest: string; paths: string[] }) => call('run.bringBack', { run, at, ...chosen })
  return useWriting(sessionId, bringBack, onDone)
}
