import { useEffect } from 'react'
import { HeaderButtons, type HeaderState } from '../components/entries/HeaderButtons.tsx'
import type { HeaderEntryProps } from '../dsh/port.ts'
import { problemOf } from '../failure.ts'
import { useDialogStore } from '../hooks/useDialogStore.ts'
import { useLiveStatus } from '../hooks/useLiveStatus.ts'
import { useOpenSession } from '../hooks/useOpenSession.ts'
import { useRelease } from '../hooks/useRelease.ts'
import { isCompacting, usePendingRun, useRun } from '../hooks/useRun.ts'

export function HeaderEntry(props: HeaderEntryProps) {
  const { sessionId, reviewKey, cardReplaced } = props
  const dialog = useDialogStore()
  const status = useLiveStatus(props)
  const pendingRun = usePendingRun(sessionId)
  const { mutate: run } = useRun(sessionId)
  const openSession = useOpenSession()
  const report = (error: Error) => dialog.set({ sessionId, problem: problemOf(error) })
  const release = useRelease(sessionId)
  const plan = status.data?.plan
  const standing = plan?.standing

  const unattended = standing?.state === 'working' && !pendingRun && status.isSuccess && !status.isFetching
  useEffect(() => {
    if (unattended) run({ kind: 'wait' })
  }, [unattended, run])

  function stateOf(): HeaderState | undefined {
    if (standing?.state === 'working') return standing.phase
    if (pendingRun) return isCompacting(pendingRun) ? 'compacting' : 'starting'
    if (reviewKey !== undefined) return cardReplaced ? 'unexecuted' : undefined
    switch (standing?.state) {
      case 'reopenable': return 'unexecuted'
      case 'stalled':
      case 'uncertain': return standing.state
      case 'executed': return standing.sessionId === sessionId ? undefined : 'elsewhere'
      default: return undefined
    }
  }

  return (
    <HeaderButtons
      state={stateOf()}
      keepingPlan={status.data?.keepingPlan ?? false}
      onOpenDialog={() => dialog.set({ sessionId })}
      onOpenSession={() => standing?.state === 'executed' && openSession.mutate(standing.sessionId, { onError: report })}
      onRetry={() => plan && run({ kind: 'retry', review: plan.review })}
      onRelease={release}
    />
  )
}
