/** Reading runs, and hearing of their changes. */
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import type { Cursor, RequestOf, Run, RunRef, RunsPage } from '../../host/contract.ts'
import { problemOf } from '../failure.ts'
import { runsKey, sessionKey, whilePassShown } from './queries.ts'
import { useCall } from './useCall.ts'
import { useCatchUp } from './useNews.ts'

/** What was read last then stays on screen, under one notice. */
export const isUnreachable = (error: Error | null) => error !== null && problemOf(error).code === 'unreachable'

const showsPass = ({ state, phases }: Run) =>
  (state === 'done' || state === 'waiting') && phases.some(({ finding }) => finding === 'passed')

export function useRuns(sessionId: string, enabled = true) {
  const call = useCall()
  return useQuery({
    queryKey: runsKey(sessionId),
    queryFn: () => call('runs', { sessionId }),
    gcTime: 0,
    enabled,
    ...whilePassShown<RunsPage>(({ runs }) => runs.some(showsPass)),
  })
}

/** The version comes back with its text, since the one before stays on show meanwhile. */
export function useRunPlan(run: RunRef, version: number) {
  const call = useCall()
  return useQuery({
    queryKey: [...sessionKey(run.sessionId), 'run-plan', run, version],
    queryFn: async () => ({ version, ...(await call('run.plan', { run, version })) }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
}

export function useRunFiles(sessionId: string, run: RunRef) {
  const call = useCall()
  return useQuery({
    queryKey: [...runsKey(sessionId), 'files', run],
    queryFn: () => call('run.files', { run }),
    gcTime: 0,
  })
}

/** Most of what happens to a run changes no diff, so one is read again only for another `stamp` of the run's files. */
export function useFileDiff(request: RequestOf<'run.diff'>, stamp: string, enabled: boolean) {
  const call = useCall()
  return useQuery({
    queryKey: ['run-diff', request, stamp],
    queryFn: ({ signal }) => call('run.diff', request, signal),
    placeholderData: keepPreviousData,
    gcTime: 0,
    enabled,
  })
}

/** Keeps a session's runs and status up to date. Returns whether the host is out of reach. */
export const useWatch = (sessionId: string, cursor: Cursor | undefined) =>
  useCatchUp(cursor, { type: 'run-changed', sessionId })
