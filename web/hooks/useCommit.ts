import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query'
import type { RequestOf, RunRef } from '../../host/contract.ts'
import { problemOf } from '../failure.ts'
import { type CommitDraft, NO_DRAFT } from '../plan/commit-draft.ts'
import { runId } from '../plan/runs.ts'
import { runsKey } from './queries.ts'
import { useCall } from './useCall.ts'
import { useKeptForm } from './useKeptForm.ts'
import { useRefresh } from './useRefresh.ts'

/** The draft outlasts its dialog, so that the user can go and look at a diff. */
export function useCommitDraft(run: RunRef) {
  const [draft = NO_DRAFT, keep] = useKeptForm<CommitDraft>(`commit/${runId(run)}`)
  return {
    draft,
    change: (changed: Partial<CommitDraft>) => keep({ ...draft, ...changed }),
    forgetDraft: () => keep(undefined),
  }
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
  const [call, refresh] = [useCall(), useRefresh()]
  const { mutate, error, isPending, reset } = useMutation({
    mutationFn: (request: RequestOf<'run.commit'>) => call('run.commit', request),
    onSuccess: onDone,
    onSettled: () => refresh({ type: 'run-changed', sessionId }),
  })
  return { commit: mutate, underWay: isPending, problem: error ? problemOf(error) : undefined, forgetProblem: reset }
}
