import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import {
  type CompactionMode,
  type DialogData,
  type FreshOptions,
  type Preview,
  type ReviewRef,
  type Route,
  sameChoice,
} from '../../host/contract.ts'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { CompactionFailed, isCompactionProblem } from '../components/dialog/CompactionFailed.tsx'
import { noteFits } from '../plan/notes.ts'
import { OptionsView } from '../components/dialog/OptionsView.tsx'
import { OtherPlan } from '../components/dialog/OtherPlan.tsx'
import { Step } from '../components/dialog/Step.tsx'
import { ResultCheck } from '../components/phases/ResultCheck.tsx'
import { TryButton } from '../components/phases/TryButton.tsx'
import { Button } from '../dsh/primitives.tsx'
import { problemOf, type Problem } from '../failure.ts'
import type { StepName } from '../flow.ts'
import { useEstimate } from '../hooks/queries.ts'
import { useActions, useSwitchPlan } from '../hooks/useActions.ts'
import { useChoices } from '../hooks/useChoices.ts'
import { useFlow } from '../hooks/useFlow.ts'
import { useLanguage } from '../hooks/useLanguage.ts'
import { newRequestId, useRun } from '../hooks/useRun.ts'
import { useFindings, useTrials } from '../hooks/useTrials.ts'
import { following, outlookOf } from '../plan/advice.ts'
import { findModel, including } from '../plan/models.ts'
import { choiceName } from '../plan/names.ts'
import { type PhasingRequest, wholeCheck } from '../plan/phasing.ts'
import { sameReview } from '../plan/reviews.ts'
import { noteWithComments } from '../plan/revision.ts'
import { toRemember } from '../plan/usual.ts'
import { DecisionNotices } from './DecisionNotices.tsx'
import { EditStep } from './EditStep.tsx'
import { FreshStep } from './FreshStep.tsx'
import { PlanPanel } from './PlanPanel.tsx'
import { TrialReport } from './TrialReport.tsx'

interface Props {
  data: DialogData
  step: StepName
  problem: Problem | undefined
  /** Shown in place of the choices while it is there. */
  progress: ReactNode
}

type Way =
  | { route: 'in-place' }
  | { route: 'compact'; mode: CompactionMode }
  | ({
      route: 'fresh'
      options: FreshOptions
      shown: Preview['shown']
      trials?: string[]
    } & PhasingRequest)

/**
 * The dialog for a plan that can still be executed: the choices, the editor, the fresh preview, and a failed
 * compaction.
 */
export function Decision({ data, step, problem, progress }: Props) {
  const { t } = useTranslation()
  const { review, standing, otherPlan } = data
  const { sessionId } = review
  const { send, close } = useFlow(sessionId)
  const { backToEditing } = useActions(sessionId)
  const language = useLanguage()
  const { run, pending } = useRun(sessionId)
  const starting = pending !== undefined || standing.state === 'working'
  const { choices: chosen, changes, gone, change } = useChoices(data)
  // A newer plan can arrive while the dialog is open, and must not run on a click meant for the old one.
  const [seen, setSeen] = useState(review)
  const [lastRoute, setLastRoute] = useState<Route | 'phases'>()
  const { switchTo, switchingTo } = useSwitchPlan(sessionId, accept)
  const replaced = !switchingTo && !sameReview(seen, review)
  const revision = data.revising.revision?.hash
  const wholeNote = noteWithComments(chosen.note, chosen.withoutComments ? [] : data.revising.comments, t)

  const canEstimate = !data.unavailable.some(({ feature }) => feature === 'estimates')
  const estimate = useEstimate({ review, revision, preset: chosen.fresh.preset }, canEstimate)

  const catalog = {
    ...data.catalog,
    providers: including(including(data.catalog.providers, data.currentModel), chosen.model),
  }
  const model = findModel(catalog.providers, chosen.model)!
  const executor = { model, choice: chosen.model, note: wholeNote }
  const outlook = canEstimate && !estimate.isError ? estimate.data && outlookOf(estimate.data, data, executor) : null
  const choices = following(outlook?.advice, chosen)
  const turnRunning = standing.state === 'reopenable' && standing.turnRunning
  const unprovable = standing.state === 'reopenable' && data.storage !== null
  const blocked = replaced || switchingTo !== undefined || turnRunning || unprovable || !noteFits(choices.note)
  // The host refuses to move such a session to such a model, unless a summary removes the images first.
  const imagesInTheWay = data.historyHasImages && !model.takesImages && !sameChoice(choices.model, data.currentModel)
  const { checks, ...whole } = wholeCheck(data.proposal, choices)
  const findings = useFindings()
  const onScreen = step === 'options' && !replaced ? checks : undefined
  const trials = useTrials({ start: { review }, permission: data.permissions[0]?.id, checks: onScreen }, findings)
  const goTo = (next: StepName) => send({ type: 'stepped', step: next })

  function execute(way: Way) {
    const mode = way.route === 'compact' ? way.mode : choices.mode
    const remember = choices.remember ? toRemember(way.route, { ...choices, mode }, changes, data) : undefined
    const request = {
      // A fresh start has the checks of its own preview.
      ...(way.route !== 'fresh' && { checks, trials: trials.ids }),
      ...way,
      review: seen,
      revision,
      fileUnchanged: data.revising.file?.state !== 'changed',
      model: choices.model,
      note: wholeNote,
      language,
      remember,
      requestId: newRequestId(),
    }
    if (way.route === 'compact') change({ mode, modeChosen: true })
    run({ kind: 'execute', request })
  }

  function choose(route: Route | 'phases') {
    if (route === 'phases') change({ phased: true })
    // A look at the phases does not divide the fresh session that is chosen after it.
    if (route === 'fresh' && lastRoute === 'phases') change({ phased: false })
    setLastRoute(route)
    if (route === 'fresh' || route === 'phases') goTo('fresh')
    else execute(route === 'compact' ? { route, mode: choices.mode } : { route })
  }

  function accept(plan: ReviewRef) {
    setSeen(plan)
    goTo('options')
  }

  if (progress) return progress

  if (isCompactionProblem(problem) && !blocked) {
    const { 'in-place': inPlace = 0, instant = null } = outlook?.forecast.tokens ?? {}
    const instantHelps = choices.mode === 'summary' && instant !== null && instant < inPlace
    return (
      <Step key="compaction-failed">
        <CompactionFailed
          problem={problem}
          model={choiceName(t, model, choices.model.effort)}
          imagesInTheWay={imagesInTheWay}
          tooLargeFor={inPlace > (model.contextWindow ?? Infinity) ? model.name : undefined}
          onBack={() => goTo('options')}
          onCancel={close}
          onExecuteAnyway={() => execute({ route: 'in-place' })}
          onInstant={instantHelps ? () => execute({ route: 'compact', mode: 'instant' }) : undefined}
          onRetry={() => execute({ route: 'compact', mode: choices.mode })}
        />
      </Step>
    )
  }

  if (step === 'edit') {
    return (
      <Step key="edit" alert={problem}>
        <EditStep
          data={data}
          notices={problem && <ProblemNotice problem={problem} />}
          onChosen={() => accept(review)}
          onBack={() => goTo('options')}
        />
      </Step>
    )
  }

  const acceptButton = (
    <Button size="sm" variant="outline" onClick={() => accept(review)}>
      {t('dialog.useNewPlan')}
    </Button>
  )
  const notices = replaced ? (
    <ProblemNotice problem={{ code: 'plan-changed' }} actions={acceptButton} />
  ) : (
    <DecisionNotices data={data} problem={problem} turnRunning={turnRunning} gone={gone} onOtherText={accept} />
  )
  const common = { data, model, choices, notices, blocked, starting, onChange: change }

  if (step === 'fresh' && !replaced) {
    return (
      <Step key="fresh" alert={problem}>
        <FreshStep
          {...common}
          wholeNote={wholeNote}
          findings={findings}
          onBack={() => goTo('options')}
          onConfirm={(shown, phasing, tried) =>
            execute({
              route: 'fresh',
              options: choices.fresh,
              shown,
              ...phasing,
              trials: tried,
            })
          }
        />
      </Step>
    )
  }

  return (
    <Step key={`options/${seen.callId}`} alert={problem ?? replaced}>
      <OptionsView
        {...common}
        catalog={catalog}
        outlook={outlook}
        imagesInTheWay={imagesInTheWay}
        estimateProblem={estimate.error && !problem && !blocked ? problemOf(estimate.error) : undefined}
        onChoose={choose}
        onBackToEditing={backToEditing}
      >
        {otherPlan && !replaced && (
          <OtherPlan
            plan={otherPlan}
            disabled={starting || turnRunning || switchingTo !== undefined}
            onSwitch={() => switchTo(otherPlan.review)}
          />
        )}
        <PlanPanel data={data} onEdit={() => goTo('edit')} />
        {data.proposal && (
          <ResultCheck
            {...whole}
            wide
            leftOff={data.proposal.leftOff}
            action={<TryButton trials={trials} />}
            onChange={change}
          />
        )}
        <TrialReport trials={trials} />
      </OptionsView>
    </Step>
  )
}
