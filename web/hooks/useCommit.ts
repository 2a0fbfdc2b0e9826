import { keepPreviousData, useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import { useState } from 'react'
import type { RequestOf, RunRef } from '../../host/contract.ts'
import { problemOf } from '../failure.ts'
import { type CommitDraft, NO_DRAFT } from '../plan/commit-draft.ts'
import { runsKey } from './queries.ts'
import { useCall } from './useCall.ts'
import { useRefresh } from './useRefresh.ts'

const draftKey = (run: RunRef) => ['commit-draft', run]

/** The draft outlasts its dialog, so that the user can go and look at a diff. */
export function useCommitDraft(run: RunRef) {
  const cache = useQueryClient()
  const [draft, setDraft] = useState(() => cache.getQueryData<CommitDraft>(draftKey(run)) ?? NO_DRAFT)
  function change(changed: Partial<CommitDraft>) {
    cache.setQueryDefaults(draftKey(run), { gcTime: Infinity })
    cache.setQueryData(draftKey(run), { ...draft, ...changed })
    setDraft({ ...draft, ...changed })
  }
  return [draft, change] as const
}

export function useCommitPreview(sessionId: string, run: RunRef, withUnsure: boolean, enabled: boolean) {
  const call = useCall()
  return useQuery({
    queryKey: [...runsKey(sessionId), 'commit', run, withUnsure],
    queryFn: () => call('run.commitPreview', { run, withUnsure }),
    placeholderData: keepPreviousData,
    // The user may have gone to a terminal, to unstage a file or to tell git their name.
    refetchOnWindowFocus: true,
    gcTime: 0,
    enabled,
  })
}

export function useCommit(sessionId: string, onDone: () => void) {
  const [call, refresh, cache] = [useCall(), useRefresh(), useQueryClient()]
  const { mutate, error, isPending, reset } = useMutation({
    mutationFn: (request: RequestOf<'run.commit'>) => call('run.commit', request),
    onSuccess(_commits, { run }) {
      cache.removeQueries({ queryKey: draftKey(run) })
      onDone()
    },
    onSettled: () => refresh({ type: 'run-changed', sessionId }),
  })
  return { commit: mutate, underWay: isPending, problem: error ? problemOf(error) : undefined, forgetProblem: reset }
}
