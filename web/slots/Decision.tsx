import { useMutation, useQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { CompactionMode, DialogData, FreshOptions, Preview, Route } from '../../host/contract.ts'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { CompactionFailed, isCompactionProblem } from '../components/dialog/CompactionFailed.tsx'
import { noteFits } from '../components/dialog/NoteField.tsx'
import { OptionsView } from '../components/dialog/OptionsView.tsx'
import { Step } from '../components/dialog/Step.tsx'
import { Button } from '../dsh/primitives.tsx'
import { failAs, problemOf, type Problem } from '../failure.ts'
import { estimateQuery, sessionKey } from '../hooks/queries.ts'
import { useCall } from '../hooks/useCall.ts'
import { useDialogStore } from '../hooks/useDialogStore.ts'
import { useDraft } from '../hooks/useDraft.ts'
import { useHost } from '../hooks/useHost.ts'
import { useLanguage } from '../hooks/useLanguage.ts'
import { usePendingRun, useRun } from '../hooks/useRun.ts'
import { findModel, including } from '../plan/models.ts'
import { FreshStep } from './FreshStep.tsx'

interface Props {
  data: DialogData
  problem: Problem | undefined
  /** Shown in place of the choices while it is there. */
  progress: ReactNode
}

type Way =
  | { route: 'in-place' }
  | { route: 'compact'; mode: CompactionMode }
  | { route: 'fresh'; options: FreshOptions; shown: Preview['shown'] }

/** The dialog for a plan that can still be executed: the choices, the fresh preview, and a failed compaction. */
export function Decision({ data, problem, progress }: Props) {
  const { t } = useTranslation()
  const { review, standing } = data
  const { sessionId } = review
  const host = useHost()
  const dialog = useDialogStore()
  const language = useLanguage()
  const run = useRun(sessionId)
  const starting = usePendingRun(sessionId) !== undefined || standing.state === 'working'
  const [draft, change] = useDraft(data)
  const [previewing, setPreviewing] = useState(false)
  // A newer plan can arrive while the dialog is open, and must not run on a click meant for the old one.
  const [seen, setSeen] = useState(review)
  const replaced = seen.callId !== review.callId || seen.planHash !== review.planHash

  const canEstimate = !data.unavailable.some(({ feature }) => feature === 'estimates')
  const estimate = useQuery({ ...estimateQuery(useCall(), { review, preset: draft.fresh.preset }), enabled: canEstimate })
  const backToEditing = useMutation({
    mutationKey: sessionKey(sessionId),
    mutationFn: () => host.dismissReview(sessionId).catch(failAs('not-dismissed')),
    onSuccess: () => dialog.set(null),
    onError: error => dialog.set({ sessionId, problem: problemOf(error) }),
  })

  const catalog = { ...data.catalog, providers: including(including(data.catalog.providers, data.currentModel), draft.model) }
  const model = findModel(catalog.providers, draft.model)!
  const turnRunning = standing.state === 'reopenable' && standing.turnRunning
  const blocked = replaced || turnRunning || !noteFits(draft.note)
  const clearProblem = () => dialog.set({ sessionId })

  function execute(way: Way) {
    const mode = way.route === 'compact' ? way.mode : draft.mode
    const choices = { model: draft.model, preset: draft.fresh.preset ?? null, compactionMode: mode }
    const remember = draft.remember ? choices : undefined
    const request = { ...way, review: seen, model: draft.model, note: draft.note, language, remember }
    change({ mode })
    run.mutate({ kind: 'execute', request })
  }

  function choose(route: Route) {
    if (route === 'fresh') preview(true)
    else execute(route === 'compact' ? { route, mode: draft.mode } : { route })
  }

  function preview(shown: boolean) {
    clearProblem()
    setPreviewing(shown)
  }

  function acceptNewPlan() {
    setSeen(review)
    preview(false)
  }

  if (progress) return progress

  if (isCompactionProblem(problem) && !blocked) {
    const { inPlace = 0, instant = null } = estimate.data ?? {}
    const instantHelps = draft.mode === 'summary' && instant !== null
      && (instant < inPlace || problem.code === 'summary-failed')
    return (
      <Step key="compaction-failed">
        <CompactionFailed
          problem={problem}
          tooLargeFor={inPlace > (model.contextWindow ?? Infinity) ? model.name : undefined}
          onBack={clearProblem}
          onCancel={() => dialog.set(null)}
          onExecuteAnyway={() => execute({ route: 'in-place' })}
          onInstant={instantHelps ? () => execute({ route: 'compact', mode: 'instant' }) : undefined}
          onRetry={() => execute({ route: 'compact', mode: draft.mode })}
        />
      </Step>
    )
  }

  const accept = <Button size="sm" variant="outline" onClick={acceptNewPlan}>{t('dialog.useNewPlan')}</Button>
  const notices = replaced
    ? <ProblemNotice problem={{ code: 'plan-changed' }} actions={accept} />
    : (
        <>
          {problem && <ProblemNotice problem={problem} />}
          {turnRunning && problem?.code !== 'turn-running' && (
            <ProblemNotice problem={{ code: 'turn-running' }} tone="warning" />
          )}
        </>
      )
  const common = { data, model, draft, notices, blocked, starting, onChange: change }

  if (previewing && !replaced) {
    return (
      <Step key="fresh" alert={problem}>
        <FreshStep
          {...common}
          onBack={() => preview(false)}
          onConfirm={shown => execute({ route: 'fresh', options: draft.fresh, shown })}
        />
      </Step>
    )
  }

  return (
    <Step key="options" alert={problem ?? replaced}>
      <OptionsView
        {...common}
        catalog={catalog}
        estimate={canEstimate && !estimate.isError ? estimate.data : null}
        estimateProblem={estimate.error && !problem && !blocked ? problemOf(estimate.error) : undefined}
        onChoose={choose}
        onBackToEditing={() => backToEditing.mutate()}
      />
    </Step>
  )
}
