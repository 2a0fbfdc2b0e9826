import { useEffect, useState } from 'react'
import type { RunRef } from '../../host/contract.ts'
import { problemOf } from '../failure.ts'
import { runId } from '../plan/runs.ts'
import { useRuns } from './useRuns.ts'

/**
 * Why an action on a run failed, until the run moves on. An action reads the run again before it fails,
 * so a move that caused the failure does not clear it.
 */
export function useRunProblem(
  sessionId: string,
  ref: RunRef,
  { error, reset }: { error: Error | null; reset(): void },
) {
  // A run that is passed down can be a render behind the error.
  const run = useRuns(sessionId, false).data?.runs.find(each => runId(each.ref) === runId(ref))
  const place = [run?.state, run?.position, run?.state === 'waiting' && run.reason].join()
  const [met, setMet] = useState({ error, place })
  if (met.error !== error) setMet({ error, place })
  const isOutdated = error !== null && met.place !== place
  useEffect(() => {
    if (isOutdated) reset()
  }, [isOutdated, reset])
  return error ? problemOf(error) : undefined
}
