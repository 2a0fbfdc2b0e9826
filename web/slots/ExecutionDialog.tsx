import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import { useEffect, useSyncExternalStore } from 'react'
import { useTranslation } from 'react-i18next'
import type { ReviewRef } from '../../host/contract.ts'
import { DialogBody, DialogFrame } from '../components/controls/DialogFrame.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { Compacting } from '../components/dialog/Compacting.tsx'
import { Outcome } from '../components/dialog/Outcome.tsx'
import { PlanView } from '../components/dialog/PlanView.tsx'
import { Step } from '../components/dialog/Step.tsx'
import type { DialogState } from '../dialogStore.ts'
import { problemOf } from '../failure.ts'
import { dialogQuery, statusQuery } from '../hooks/queries.ts'
import { useCall } from '../hooks/useCall.ts'
import { useDialogStore } from '../hooks/useDialogStore.ts'
import { useElapsed } from '../hooks/useElapsed.ts'
import { useOpenSession } from '../hooks/useOpenSession.ts'
import { isCompacting, usePendingRun, useRun } from '../hooks/useRun.ts'
import { Decision } from './Decision.tsx'

/** The host usually answers sooner, and a frame drawn first would only flash and delay the real one. */
const SHOW_LOADING_AFTER_MS = 100

export function ExecutionDialog() {
  const dialog = useDialogStore()
  const state = useSyncExternalStore(dialog.subscribe, dialog.getSnapshot)
  return state && <OpenDialog key={state.sessionId} {...state} />
}

function OpenDialog({ sessionId, problem, started }: DialogState) {
  const { t } = useTranslation()
  const call = useCall()
  const dialog = useDialogStore()
  const queryClient = useQueryClient()
  const query = useQuery(dialogQuery(call, sessionId))
  const { data } = query
  const empty = query.isPending && !problem && !started
  const slow = useElapsed(empty, SHOW_LOADING_AFTER_MS)
  const run = useRun(sessionId)
  const pendingRun = usePendingRun(sessionId)
  const openSession = useOpenSession()
  const report = (error: Error) => dialog.set({ sessionId, problem: problemOf(error) })
  const cancel = useMutation({ mutationFn: (review: ReviewRef) => call('cancel', { review }), onError: report })

  // The dialog may be the first to learn of another tab's work, which the header then follows.
  useEffect(() => {
    if (!data) return
    const plan = { review: data.review, title: data.title, standing: data.standing }
    queryClient.setQueryData(statusQuery(call, sessionId).queryKey, status => status && { ...status, plan })
  }, [call, queryClient, sessionId, data])

  const standing = started ? { state: 'executed', sessionId: started.sessionId } as const : data?.standing
  const compacting = standing?.state === 'working' ? standing.phase === 'compacting' : isCompacting(pendingRun)

  function close() {
    dialog.set(null)
    if (data && compacting) cancel.mutate(data.review)
  }

  function content() {
    if (standing?.state === 'executed' || standing?.state === 'stalled' || standing?.state === 'uncertain') {
      return (
        <Step key="outcome" alert={problem}>
          <Outcome
            sourceId={sessionId}
            standing={standing}
            problem={problem}
            warnings={started?.warnings}
            retrying={pendingRun !== undefined}
            onRetry={() => data && run.mutate({ kind: 'retry', review: data.review })}
            onOpenSession={target => openSession.mutate(target, { onSuccess: close, onError: report })}
          >
            {data && <PlanView {...data} />}
          </Outcome>
        </Step>
      )
    }
    if (!data) {
      const failure = query.error ? problemOf(query.error) : undefined
      return (
        <DialogBody>
          {problem && problem.code !== failure?.code && <ProblemNotice problem={problem} />}
          <Loading problem={failure} onRetry={query.refetch} />
        </DialogBody>
      )
    }
    const progress = compacting && (
      <Step key="compacting" alert={problem}>
        <Compacting problem={problem} onCancel={() => cancel.mutate(data.review)} />
      </Step>
    )
    // Decision stays mounted during a compaction, so that the choices are still there if it fails.
    return <Decision data={data} problem={problem} progress={progress} />
  }

  if (empty && !slow) return null
  return <DialogFrame title={t('dialog.title')} closeLabel={t('common.close')} onClose={close}>{content()}</DialogFrame>
}
