import { useEffect } from 'react'
import type { OtherRun, RunRef } from '../../host/contract.ts'
import { runId } from '../plan/runs.ts'
import { useStatus } from './queries.ts'
import { useWatch } from './useRuns.ts'

/**
 * The runs at work in a session's directory, other than `own`, until they stop. A session is not told when one starts,
 * so whatever must be sure asks `afresh`.
 */
export function useBeside(sessionId: string, own: RunRef | undefined, afresh: boolean): OtherRun[] {
  const { data, refetch } = useStatus(sessionId)
  const others = data?.beside?.filter(({ ref }) => !own || runId(ref) !== runId(own)) ?? []
  useWatch(sessionId, others.length > 0 ? data?.cursor : undefined)
  useEffect(() => {
    if (afresh) void refetch({ cancelRefetch: false })
  }, [afresh, refetch])
  return others
}
