import { useEffect, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run, RunRef, Slot } from '../../host/contract.ts'
import { ChangedFiles } from '../components/changes/ChangedFiles.tsx'
import { LastUndo } from '../components/changes/LastUndo.tsx'
import { OtherRuns } from '../components/changes/OtherRuns.tsx'
import { PhaseChanges } from '../components/changes/PhaseChanges.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { ProblemToast } from '../components/controls/ProblemToast.tsx'
import shared from '../components/controls/shared.module.css'
import { Switch } from '../components/controls/Switch.tsx'
import { Afterwards } from '../components/runs/Afterwards.tsx'
import { ConfirmEnd } from '../components/runs/ConfirmEnd.tsx'
import { NextStep } from '../components/runs/NextStep.tsx'
import { Part } from '../components/runs/Part.tsx'
import { PhaseList } from '../components/runs/PhaseList.tsx'
import { RunHeading } from '../components/runs/RunHeading.tsx'
import { RunNotices } from '../components/runs/RunNotices.tsx'
import { WaysOn } from '../components/runs/WaysOn.tsx'
import { RunTokens } from '../components/tokens/RunTokens.tsx'
import { Button } from '../dsh/primitives.tsx'
import { useNextStart } from '../hooks/useNextStart.ts'
import { isUnreachable, useRunFiles } from '../hooks/useRuns.ts'
import { useSteering } from '../hooks/useSteering.ts'
import { useChatLink } from '../hooks/useTabs.ts'
import type { UndoTarget } from '../hooks/useUndo.ts'
import type { StartKind } from '../plan/runs.ts'
import { failureIn } from '../plan/status.ts'
import { AssessmentDialog } from './AssessmentDialog.tsx'
import { Beside } from './Beside.tsx'
import { DiffDialog, type DiffTarget } from './DiffDialog.tsx'
import { PhaseCheck } from './PhaseCheck.tsx'
import { PlanQuestions } from './PlanQuestions.tsx'
import { RunEditor } from './RunEditor.tsx'
import { RunPlan } from './RunPlan.tsx'
import { StartDialog } from './StartDialog.tsx'
import { UndoDialog } from './UndoDialog.tsx'
import { UndoKept } from './UndoKept.tsx'

interface Props {
  /** The session that shows the run. */
  sessionId: string
  run: Run
  onRanAgain(run: RunRef): void
}

/** A hand-off keeps the slot that it was opened on, so that it cannot start another if the run moves meanwhile. */
type Dialog =
  | 'assessment'
  | 'edit'
  | 'end'
  | { kind: StartKind; slot: Slot }
  | { diff: DiffTarget }
  | { undo: UndoTarget }

/** One run in the Plan tab: what to do next, its phases, its result and its plan. */
export function RunView({ sessionId, run, onRanAgain }: Props) {
  const { t } = useTranslation()
  const { can, state, ref, waysOn } = run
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
  const toldBelow = run.reason === 'file' ? 'plan-file-changed' : failureIn(run)?.code
  const files = useRunFiles(sessionId, ref)
  const lists = !files.error || isUnreachable(files.error) ? files.data : undefined
  const next = useNextStart(run)
  const isNextDue = state === 'waiting' && next !== undefined

  const close = () => setDialog(undefined)
  const prepare = (kind: StartKind) => setDialog({ kind, slot: can[kind]! })
  const opensDialog = { 'size': 'sm', 'aria-haspopup': 'dialog' } as const
  const endsBelow = can.end && !waysOn.includes('end')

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

  // An undo's news is at the top. The timer comes after the one with which its dialog gives the focus back.
  const [undos, setUndos] = useState(0)
  useEffect(() => {
    if (undos > 0) setTimeout(() => title.current?.focus())
  }, [undos])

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
      {problem && problem.code !== toldBelow && <ProblemNotice problem={problem} />}
      <RunNotices sessionId={sessionId} run={problem ? { ...run, trouble: null } : run} onOpenSession={link.follow} />
      <LastUndo run={run} onReinstate={() => setDialog({ undo: 'reinstate' })} />
      {(isNextDue || can.retry) && <Beside sessionId={sessionId} run={ref} />}
      <PlanQuestions
        sessionId={sessionId}
        run={run}
        onEdit={() => setDialog('edit')}
        onAnswered={() => title.current!.focus()}
      />
      {isNextDue && (
        <NextStep
          run={run}
          next={next}
          starting={underWay?.kind === 'start'}
          onStart={() => step({ kind: 'start', request: { slot: next.slot } })}
          onPrepare={prepare}
        />
      )}
      {state === 'done' && afterwards}
      {waysOn.length > 0 && (
        <WaysOn
          sessionId={sessionId}
          run={run}
          retryModel={next?.model}
          busy={underWay !== undefined}
          onOpenSession={link.follow}
          onRetry={() => step({ kind: 'start', request: { slot: can.retry! } })}
          onContinue={() => step({ kind: 'continue', position: can.continue! })}
          onCheck={() => step({ kind: 'check', position: run.position })}
          onRestoreTests={() => step({ kind: 'restoreTests', position: can.tests! })}
          onAcceptTests={() => step({ kind: 'acceptTests', position: can.tests! })}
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
          {position => (
            <>
              <PhaseCheck sessionId={sessionId} run={run} position={position} />
              <PhaseChanges
                run={run}
                position={position}
                changes={lists?.phases[position]}
                onOpen={path => setDialog({ diff: { path, position } })}
                onUndo={() => setDialog({ undo: position })}
                onRedo={slot => setDialog({ kind: 'phaseAgain', slot })}
              />
            </>
          )}
        </PhaseList>
        {(can.edit || endsBelow) && (
          <div className={shared.row}>
            {can.edit && (
              <Button {...opensDialog} onClick={() => setDialog('edit')}>
                {t('edits.open')}
              </Button>
            )}
            {endsBelow && (
              <Button {...opensDialog} onClick={() => setDialog('end')}>
                {t('runs.end.open')}
              </Button>
            )}
          </div>
        )}
      </Part>
      <Part title={t('runs.result')} actions={state !== 'done' && afterwards}>
        <OtherRuns runs={lists?.others ?? []} why="mixed" onOpenSession={link.follow} />
        {lists ? (
          <ChangedFiles lists={lists} running={state === 'running'} onOpen={path => setDialog({ diff: { path } })} />
        ) : (
          <Loading query={files} />
        )}
        <UndoKept sessionId={sessionId} run={run} />
      </Part>
      <RunTokens run={run} problem={limiting.problem} onLimit={tokens => limiting.act({ kind: 'limit', tokens })} />
      <RunPlan run={run} />
      {link.problem && <ProblemToast problem={link.problem} onDone={link.reset} />}

      {dialog === 'end' && (
        <ConfirmEnd
          undoing={state === 'undoing'}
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
      {typeof dialog === 'object' && 'diff' in dialog && files.data && (
        <DiffDialog sessionId={sessionId} run={run} files={files.data} opened={dialog.diff} onClose={close} />
      )}
      {typeof dialog === 'object' && 'undo' in dialog && (
        <UndoDialog
          sessionId={sessionId}
          run={run}
          target={dialog.undo}
          onOpenSession={link.follow}
          onUndone={() => {
            close()
            setUndos(undos + 1)
          }}
          onClose={close}
        />
      )}
      {typeof dialog === 'object' && 'slot' in dialog && (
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
