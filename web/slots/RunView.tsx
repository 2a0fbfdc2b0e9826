import { useEffect, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run, RunRef } from '../../host/contract.ts'
import { ChangedFiles } from '../components/changes/ChangedFiles.tsx'
import { LastUndo } from '../components/changes/LastUndo.tsx'
import { OtherRuns } from '../components/changes/OtherRuns.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { ProblemToast } from '../components/controls/ProblemToast.tsx'
import { Afterwards } from '../components/runs/Afterwards.tsx'
import { Part } from '../components/runs/Part.tsx'
import { RunHeading } from '../components/runs/RunHeading.tsx'
import { RunTokens } from '../components/tokens/RunTokens.tsx'
import { isUnreachable, useRunFiles } from '../hooks/useRuns.ts'
import { useSteering } from '../hooks/useSteering.ts'
import { useChatLink } from '../hooks/useTabs.ts'
import { hasDiff } from '../plan/files-to-review.ts'
import { failureIn } from '../plan/status.ts'
import { PlanQuestions } from './PlanQuestions.tsx'
import type { RunControls } from './run-controls.ts'
import { RunCallout } from './RunCallout.tsx'
import { type RunDialog, RunDialogs } from './RunDialogs.tsx'
import { RunPhases } from './RunPhases.tsx'
import { RunPlan } from './RunPlan.tsx'
import { UndoKept } from './UndoKept.tsx'

interface Props {
  /** The session that shows the run. */
  sessionId: string
  run: Run
  onRanAgain(run: RunRef): void
}

/** One run in the Plan tab: what to do next, its phases, its result and its plan. */
export function RunView({ sessionId, run, onRanAgain }: Props) {
  const { t } = useTranslation()
  const { can, state, ref } = run
  const title = useRef<HTMLHeadingElement>(null)
  const [dialog, setDialog] = useState<RunDialog>()
  const [hasSeenChanges, setHasSeenChanges] = useState(false)
  const isReviewing = state === 'done' && typeof dialog === 'object' && 'diff' in dialog
  if (!hasSeenChanges && isReviewing) setHasSeenChanges(true)
  // The question about the plan's file lies behind this dialog, and comes first. What was typed there is kept.
  const isPreparing = typeof dialog === 'object' && 'kind' in dialog && dialog.kind === 'next'
  if (isPreparing && run.reason === 'file') setDialog(undefined)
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
  const close = () => setDialog(undefined)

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

  const controls: RunControls = {
    sessionId,
    // A refusal on screen says more than the trouble that it came with.
    run: problem && state !== 'undoing' ? { ...run, trouble: null } : run,
    files: lists,
    underWay,
    onAct: step,
    hasSeenChanges,
    onDialog: setDialog,
    onOpenSession: link.follow,
  }

  return (
    <>
      <RunHeading
        run={run}
        titleRef={title}
        onOpenPlanner={ref.sessionId === sessionId ? undefined : () => link.follow(ref.sessionId)}
      />
      {problem && problem.code !== toldBelow && <ProblemNotice problem={problem} />}
      <LastUndo run={run} onReinstate={() => setDialog({ undo: 'reinstate' })} />
      <PlanQuestions
        sessionId={sessionId}
        run={run}
        onEdit={() => setDialog('edit')}
        onAnswered={() => title.current!.focus()}
      />
      <RunCallout {...controls} />
      <RunPhases {...controls} isAutomatic={switched ?? run.automatic === 'on'} onAutomatic={switchAutomatic} />
      <Part
        title={t('runs.result')}
        actions={
          <Afterwards
            run={run}
            onRunAgain={() => setDialog({ kind: 'runAgain', slot: can.runAgain! })}
            onReview={hasDiff(lists) || run.comments.length > 0 ? () => setDialog({ diff: {} }) : undefined}
            onCommit={() => setDialog('commit')}
            onAssess={() => setDialog('assessment')}
          />
        }
      >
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
      {dialog && (
        <RunDialogs
          sessionId={sessionId}
          run={run}
          dialog={dialog}
          onOpenSession={link.follow}
          onEnd={() => {
            close()
            confirmed.current = true
            act({ kind: 'end' })
          }}
          onUndone={() => {
            close()
            setUndos(undos + 1)
          }}
          onStarted={again => {
            confirmed.current = true
            if (again) onRanAgain(again)
          }}
          onClose={close}
        />
      )}
    </>
  )
}
