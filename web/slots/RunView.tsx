import { useEffect, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run, RunRef, Slot } from '../../host/contract.ts'
import { Loading } from '../components/controls/Loading.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { ProblemToast } from '../components/controls/ProblemToast.tsx'
import shared from '../components/controls/shared.module.css'
import { Switch } from '../components/controls/Switch.tsx'
import { Afterwards } from '../components/runs/Afterwards.tsx'
import { ChangedFiles } from '../components/runs/ChangedFiles.tsx'
import { ConfirmEnd } from '../components/runs/ConfirmEnd.tsx'
import { NextStep } from '../components/runs/NextStep.tsx'
import { Part } from '../components/runs/Part.tsx'
import { PhaseList } from '../components/runs/PhaseList.tsx'
import { RunHeading } from '../components/runs/RunHeading.tsx'
import { RunNotices } from '../components/runs/RunNotices.tsx'
import { WaysOn } from '../components/runs/WaysOn.tsx'
import { RunTokens } from '../components/tokens/RunTokens.tsx'
import { Button } from '../dsh/primitives.tsx'
import { useKeptModel, useKeptStart } from '../hooks/useChoices.ts'
import { useNote } from '../hooks/useNote.ts'
import { isUnreachable, useRunFiles } from '../hooks/useRuns.ts'
import { useSteering } from '../hooks/useSteering.ts'
import { useChatLink } from '../hooks/useTabs.ts'
import { modelOf, noteKeyOf, type StartKind } from '../plan/runs.ts'
import { AssessmentDialog } from './AssessmentDialog.tsx'
import { Beside } from './Beside.tsx'
import { PhaseCheck } from './PhaseCheck.tsx'
import { PlanQuestions } from './PlanQuestions.tsx'
import { RunEditor } from './RunEditor.tsx'
import { RunPlan } from './RunPlan.tsx'
import { StartDialog } from './StartDialog.tsx'

interface Props {
  /** The session that shows the run. */
  sessionId: string
  run: Run
  onRanAgain(run: RunRef): void
}

/** A hand-off keeps the slot that it was opened on, so that it cannot start another if the run moves meanwhile. */
type Dialog = 'assessment' | 'edit' | 'end' | { kind: StartKind; slot: Slot }

/** One run in the Plan tab: what to do next, its phases, its result and its plan. */
export function RunView({ sessionId, run, onRanAgain }: Props) {
  const { t } = useTranslation()
  const { can, state, ref } = run
  const title = useRef<HTMLHeadingElement>(null)
  const [dialog, setDialog] = useState<Dialog>()
  // The switch moves at once, and goes back if the host refuses.
  const [switched, setSwitched] = useState<boolean>()
  const link = useChatLink(sessionId)
  const steering = useSteering(sessionId, run)
  const switching = useSteering(sessionId, run)
  const limiting = useSteering(sessionId, run)
  const { act, underWay } = steering
  const problem = steering.problem ?? switching.problem
  const files = useRunFiles(sessionId, ref)
  const offered = can.next ?? can.retry ?? undefined
  const nextNote = useNote(offered && noteKeyOf(run, offered))
  const nextCheck = useKeptStart(offered && noteKeyOf(run, offered)).phaseCheck
  const nextModel = modelOf(t, useKeptModel(offered && noteKeyOf(run, offered)))

  const close = () => setDialog(undefined)
  const prepare = (kind: StartKind) => setDialog({ kind, slot: can[kind]! })
  const opensDialog = { 'size': 'sm', 'aria-haspopup': 'dialog' } as const
  const stuck = state === 'needs-you' || state === 'blocked' || state === 'failed'

  /** The button that asked is about to go, and would take the focus with it. */
  const step: typeof act = action => {
    title.current!.focus()
    act(action)
  }

  // So does the one that opened a dialog, but only after the dialog has given it the focus back.
  const confirmed = useRef(false)
  useEffect(() => {
    if (confirmed.current && document.activeElement === document.body) title.current!.focus()
    confirmed.current = false
  }, [state, run.position])

  function switchAutomatic(on: boolean) {
    setSwitched(on)
    switching.act({ kind: 'automatic', on }, { onSettled: () => setSwitched(undefined) })
  }

  const afterwards = (
    <Afterwards run={run} onRunAgain={() => prepare('runAgain')} onAssess={() => setDialog('assessment')} />
  )

  return (
    <>
      <RunHeading
        run={run}
        titleRef={title}
        onOpenPlanner={ref.sessionId === sessionId ? undefined : () => link.follow(ref.sessionId)}
      />
      {problem && problem.code !== run.phases[run.position]?.failure?.code && <ProblemNotice problem={problem} />}
      <RunNotices sessionId={sessionId} run={problem ? { ...run, failure: null } : run} onOpenSession={link.follow} />
      {offered && <Beside sessionId={sessionId} run={ref} />}
      <PlanQuestions
        sessionId={sessionId}
        run={run}
        onEdit={() => setDialog('edit')}
        onAnswered={() => title.current!.focus()}
      />
      {can.next && (
        <NextStep
          run={run}
          note={nextNote?.text}
          model={nextModel}
          check={nextCheck}
          starting={underWay?.kind === 'start'}
          onStart={() => step({ kind: 'start', request: { slot: can.next! } })}
          onPrepare={prepare}
        />
      )}
      {state === 'done' && afterwards}
      {stuck && (
        <WaysOn
          sessionId={sessionId}
          run={run}
          retryModel={nextModel ?? (run.retryOn && modelOf(t, run.retryOn))}
          busy={underWay !== undefined}
          onOpenSession={link.follow}
          onRetry={() => step({ kind: 'start', request: { slot: can.retry! } })}
          onContinue={() => step({ kind: 'continue', position: can.continue! })}
          onMarkDone={() => step({ kind: 'markDone', slot: can.markDone! })}
          onPrepare={prepare}
          onEnd={() => setDialog('end')}
        />
      )}
      <Part
        title={t(run.phased ? 'runs.phases' : 'runs.execution')}
        actions={
          can.automatic && (
            <label className={shared.choice}>
              {t('runs.automatic')}
              <Switch checked={switched ?? run.automatic === 'on'} onChange={switchAutomatic} />
            </label>
          )
        }
      >
        <PhaseList sessionId={sessionId} run={run} onOpenSession={link.follow}>
          {position => <PhaseCheck sessionId={sessionId} run={run} position={position} />}
        </PhaseList>
        {(can.edit || (!stuck && (can.end || can.phaseAgain))) && (
          <div className={shared.row}>
            {can.edit && (
              <Button {...opensDialog} onClick={() => setDialog('edit')}>
                {t('edits.open')}
              </Button>
            )}
            {!stuck && can.phaseAgain && (
              <Button {...opensDialog} onClick={() => prepare('phaseAgain')}>
                {t('runs.numberAgain', { number: run.phases[can.phaseAgain.position]!.number })}
              </Button>
            )}
            {!stuck && can.end && (
              <Button {...opensDialog} onClick={() => setDialog('end')}>
                {t('runs.end.open')}
              </Button>
            )}
          </div>
        )}
      </Part>
      <Part title={t('runs.result')} actions={state !== 'done' && afterwards}>
        {files.data && (!files.error || isUnreachable(files.error)) ? (
          <ChangedFiles lists={files.data} running={state === 'running'} />
        ) : (
          <Loading query={files} />
        )}
      </Part>
      <RunTokens run={run} problem={limiting.problem} onLimit={tokens => limiting.act({ kind: 'limit', tokens })} />
      <RunPlan run={run} />
      {link.problem && <ProblemToast problem={link.problem} onDone={link.reset} />}

      {dialog === 'end' && (
        <ConfirmEnd
          onClose={close}
          onConfirm={() => {
            close()
            confirmed.current = true
            act({ kind: 'end' })
          }}
        />
      )}
      {dialog === 'edit' && <RunEditor sessionId={sessionId} run={run} onClose={close} />}
      {dialog === 'assessment' && (
        <AssessmentDialog sessionId={sessionId} run={run} onSent={() => link.follow(ref.sessionId)} onClose={close} />
      )}
      {typeof dialog === 'object' && (
        <StartDialog
          sessionId={sessionId}
          run={run}
          {...dialog}
          onStarted={() => {
            confirmed.current = true
            if (dialog.kind === 'runAgain') onRanAgain(dialog.slot.run)
          }}
          onClose={close}
        />
      )}
    </>
  )
}
