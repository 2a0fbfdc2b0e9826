import { useEffect, useSyncExternalStore } from 'react'
import { useTranslation } from 'react-i18next'
import { DialogBody, DialogFrame } from '../components/controls/DialogFrame.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { Compacting } from '../components/dialog/Compacting.tsx'
import { Outcome } from '../components/dialog/Outcome.tsx'
import { Step } from '../components/dialog/Step.tsx'
import { problemOf } from '../failure.ts'
import type { Flow } from '../flow.ts'
import { useDialogData } from '../hooks/queries.ts'
import { useFollowPlan } from '../hooks/useChoices.ts'
import { useDebounced } from '../hooks/useDebounced.ts'
import { useFlow, useFlowStore } from '../hooks/useFlow.ts'
import { useHost } from '../hooks/useHost.ts'
import { useMigratedStorage } from '../hooks/useNote.ts'
import { useRefresh } from '../hooks/useRefresh.ts'
import { useRun } from '../hooks/useRun.ts'
import { startsOnName } from '../plan/names.ts'
import { Decision } from './Decision.tsx'
import { LeftBehindPanel } from './LeftBehindPanel.tsx'
import { PlanPanel } from './PlanPanel.tsx'
import { WorkspacePlans } from './WorkspacePlans.tsx'

/** The host usually answers sooner, and a frame drawn first would only flash and delay the real one. */
const SHOW_LOADING_AFTER_MS = 100

export function ExecutionDialog() {
  const store = useFlowStore()
  const flow = useSyncExternalStore(store.subscribe, store.getSnapshot)
  return flow.state !== 'closed' && <OpenDialog key={flow.sessionId} flow={flow} />
}

function OpenDialog({ flow }: { flow: Exclude<Flow, { state: 'closed' }> }) {
  const { t } = useTranslation()
  const { sessionId } = flow
  const { step = 'options', problem } = flow.state === 'open' ? flow : {}
  const started = flow.state === 'warning' ? flow.started : undefined
  const { close, report } = useFlow(sessionId)
  const { openSession } = useHost()
  const { run, cancel, pending } = useRun(sessionId)
  const refresh = useRefresh()
  const query = useDialogData(sessionId)
  const { data } = query
  useFollowPlan(data)
  useMigratedStorage(data)
  const empty = query.isPending && !problem && !started
  const slow = useDebounced(empty, SHOW_LOADING_AFTER_MS, false)

  // The dialog may be the first to learn of another tab's work, which the header then follows.
  useEffect(() => {
    if (data) void refresh({ type: 'plan-read', plan: data })
  }, [refresh, data])

  const standing = started ? ({ state: 'executed', sessionId: started.sessionId } as const) : data?.standing
  const compacting = (standing?.state === 'working' ? standing.stage : pending) === 'compacting'

  function leave() {
    close()
    if (data && compacting) cancel(data.review)
  }

  function content() {
    if (standing?.state === 'executed' || standing?.state === 'stalled' || standing?.state === 'uncertain') {
      return (
        <Step key="outcome" alert={problem}>
          <Outcome
            sourceId={sessionId}
            standing={standing}
            problem={problem}
            runFailure={data?.runFailure}
            warnings={started?.warnings}
            model={startsOnName(t, data?.startsOn)}
            retrying={pending !== undefined}
            onRetry={() => data && run({ kind: 'retry', review: data.review })}
            onOpenSession={target => openSession(target).then(close, report)}
          >
            {data && <LeftBehindPanel data={data} />}
            {data && <PlanPanel data={data} />}
          </Outcome>
        </Step>
      )
    }
    const unread = query.error && problemOf(query.error)
    // Asking again would find no plan either.
    if (!data && unread?.code === 'no-plan') {
      return (
        <DialogBody>
          <ProblemNotice problem={problem ?? unread} tone={problem ? 'error' : 'info'} />
          <WorkspacePlans sessionId={sessionId} />
        </DialogBody>
      )
    }
    if (!data) {
      return (
        <DialogBody>
          {problem && problem.code !== unread?.code && <ProblemNotice problem={problem} />}
          <Loading query={query} />
        </DialogBody>
      )
    }
    const progress = compacting && (
      <Step key="compacting" alert={problem}>
        <Compacting problem={problem} onCancel={() => cancel(data.review)} />
      </Step>
    )
    // Decision stays mounted during a compaction, so that it notices a plan that is replaced meanwhile.
    return <Decision data={data} step={step} problem={problem} progress={progress} />
  }

  if (empty && !slow) return null
  return (
    <DialogFrame title={t('dialog.title')} closeLabel={t('common.close')} onClose={leave}>
      {content()}
    </DialogFrame>
  )
}
