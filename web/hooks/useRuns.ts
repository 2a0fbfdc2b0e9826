/** Reading runs, and hearing of their changes. */
import { focusManager, skipToken, useQuery } from '@tanstack/react-query'
import { useSyncExternalStore } from 'react'
import type { Cursor, RunRef } from '../../host/contract.ts'
import { problemOf } from '../failure.ts'
import { runsKey } from './queries.ts'
import { useCall } from './useCall.ts'
import { useRefresh } from './useRefresh.ts'

/** What was read last then stays on screen, under one notice. */
export const isUnreachable = (error: Error | null) => error !== null && problemOf(error).code === 'unreachable'

export function useRuns(sessionId: string, enabled = true) {
  const call = useCall()
  return useQuery({ queryKey: runsKey(sessionId), queryFn: () => call('runs', { sessionId }), gcTime: 0, enabled })
}

export function useRunPlan(run: RunRef) {
  const call = useCall()
  return useQuery({ queryKey: ['run-plan', run], queryFn: () => call('run.plan', { run }), gcTime: 0 })
}

export function useRunFiles(sessionId: string, run: RunRef) {
  const call = useCall()
  return useQuery({
    queryKey: [...runsKey(sessionId), 'files', run],
    queryFn: () => call('run.files', { run }),
    gcTime: 0,
  })
}

/**
 * Holds a request until something behind the cursor changes, then has it read again, which brings the next cursor.
 * A hidden page lets go, since all the tabs of a browser share six connections. Returns whether the host is out of
 * reach.
 */
export function useWatch(sessionId: string, cursor: Cursor | undefined) {
  const call = useCall()
  const refresh = useRefresh()
  const visible = useSyncExternalStore(focusManager.subscribe, () => focusManager.isFocused())
  const from = visible ? cursor : undefined

  async function watch(signal: AbortSignal, since: Cursor) {
    let answer = { changed: false, cursor: since }
    while (!answer.changed) answer = await call('runs.watch', { cursor: answer.cursor }, signal)
    await refresh({ type: 'run-changed', sessionId })
    return null
  }

  const queryFn = from ? ({ signal }: { signal: AbortSignal }) => watch(signal, from) : skipToken
  return useQuery({ queryKey: ['watch', sessionId, from], queryFn, retry: true, gcTime: 0 }).failureCount > 0
}
