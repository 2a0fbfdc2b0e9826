import { TrialResults } from '../components/phases/TrialResults.tsx'
import type { Trials } from '../hooks/useTrials.ts'
import { CheckLogDownload } from './CheckLogDownload.tsx'

export function TrialReport({ trials }: { trials: Trials }) {
  return (
    <TrialResults
      trials={trials}
      logOf={({ run, result: { log } }) => log && <CheckLogDownload key={log.id} run={run} log={log} />}
    />
  )
}
