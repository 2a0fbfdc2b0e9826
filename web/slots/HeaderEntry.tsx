import { useEffect } from 'react'
import { useTranslation } from 'react-i18next'
import type { Standing } from '../../host/contract.ts'
import { ProblemToast } from '../components/controls/ProblemToast.tsx'
import { HeaderButtons } from '../components/entries/HeaderButtons.tsx'
import type { HeaderEntryProps } from '../dsh/port.ts'
import { useActions } from '../hooks/useActions.ts'
import { useChanges, useFollowPlan } from '../hooks/useChoices.ts'
import { useFlow } from '../hooks/useFlow.ts'
import { useLastKnown } from '../hooks/useLastKnown.ts'
import { useLiveStatus } from '../hooks/useLiveStatus.ts'
import { useMigratedStorage, useUnsentNote } from '../hooks/useNote.ts'
import { useRun } from '../hooks/useRun.ts'
import { useWatch } from '../hooks/useRuns.ts'
import { useSessionLink } from '../hooks/useSessionLink.ts'
import { useChatWhenWanted, usePlanTabWhenWanted } from '../hooks/useTabs.ts'
import { useHasUnusedEdit } from '../hooks/useUnusedEdit.ts'
import { unusedModel } from '../plan/left-behind.ts'
import { startsOnName } from '../plan/names.ts'
import { RunEntry } from './RunEntry.tsx'

export function HeaderEntry(props: HeaderEntryProps) {
  const { sessionId, reviewKey, cardReplaced, running } = props
  const { t } = useTranslation()
  const status = useLiveStatus(props)
  const { run, pending } = useRun(sessionId)
  const { open } = useFlow(sessionId)
  const { release } = useActions(sessionId)
  const link = useSessionLink()
  const plan = status.data?.plan
  const standing = plan?.standing
  useFollowPlan(plan)
  useMigratedStorage(plan)
  const unsentNote = useUnsentNote(plan)
  const typing = useHasUnusedEdit(plan)
  const changes = useChanges(plan)
  const runStatus = status.data?.run
  useChatWhenWanted(sessionId)
  usePlanTabWhenWanted(sessionId)
  // The card goes before the host has heard of DSH's own Approve, so the status read then may know of no run yet.
  const wasAnswered = useLastKnown(reviewKey) !== undefined && reviewKey === undefined
  useWatch(
    sessionId,
    wasAnswered && running && !pending && standing?.state !== 'executed' ? status.data?.cursor : undefined,
  )

  const unattended = standing?.state === 'working' && !pending && status.isSuccess && !status.isFetching
  useEffect(() => {
    if (unattended) run({ kind: 'wait' })
  }, [unattended, run])

  /** This tab knows of its own request, and of the review card, before the host's answer does. */
  function shown(): Standing | undefined {
    if (standing?.state === 'working') return standing
    if (pending) return { state: 'working', stage: pending }
    if (reviewKey !== undefined) return cardReplaced ? { state: 'pending' } : undefined
    // The first session of several is not where the plan runs. `RunEntry` leads to the current one.
    if (standing?.state === 'executed' && runStatus?.phased) return undefined
    return standing?.state === 'pending' ? undefined : standing
  }

  return (
    <>
      <HeaderButtons
        sessionId={sessionId}
        standing={shown()}
        // Once the run has finished, the Plan tab offers to unpin.
        keepingPlan={status.data?.keepingPlan === true && runStatus?.state !== 'done'}
        plannerId={runStatus?.phased ? undefined : status.data?.planner?.sessionId}
        planMissing={status.data?.planMissing}
        retryModel={startsOnName(t, plan?.startsOn)}
        unsent={[...(plan?.leftBehind ?? []), ...(unsentNote ? (['note'] as const) : [])]}
        modelUnused={plan?.standing.state === 'executed' && unusedModel(plan, changes) !== undefined}
        summaryFailed={shown() !== undefined && !pending && plan?.failedSummary !== undefined}
        typingLeft={typing && standing?.state === 'executed'}
        onOpenDialog={open}
        onOpenSession={link.follow}
        onRetry={() => plan && run({ kind: 'retry', review: plan.review })}
        onRelease={release}
      >
        {runStatus && <RunEntry sessionId={sessionId} status={runStatus} />}
      </HeaderButtons>
      {link.problem && <ProblemToast problem={link.problem} onDone={link.reset} />}
    </>
  )
}
