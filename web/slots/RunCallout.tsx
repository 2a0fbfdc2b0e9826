import { useTranslation } from 'react-i18next'
import { type Run, totalTokens } from '../../host/contract.ts'
import { TestChanges } from '../components/checks/TestChanges.tsx'
import { Callout } from '../components/runs/Callout.tsx'
import { NextStep } from '../components/runs/NextStep.tsx'
import { PermissionAsked } from '../components/runs/PermissionAsked.tsx'
import { RunNotices } from '../components/runs/RunNotices.tsx'
import { type FinishedAction, VerdictCard } from '../components/runs/VerdictCard.tsx'
import { type Way, WaysOn } from '../components/runs/WaysOn.tsx'
import { LimitForm } from '../components/tokens/LimitForm.tsx'
import { Button } from '../dsh/primitives.tsx'
import { hasUnsavedLineComments } from '../hooks/useLineComments.ts'
import { useNextStart } from '../hooks/useNextStart.ts'
import { hasDiff } from '../plan/files-to-review.ts'
import { askedIn, markOf, reasonOf, remarksOf } from '../plan/status.ts'
import { Beside } from './Beside.tsx'
import { ExecutorQuestions } from './ExecutorQuestions.tsx'
import type { RunControls } from './run-controls.ts'

/** Tells whether some phase has a check that these files have not passed. */
const lacksPass = ({ phases }: Run) =>
  phases.some(({ check, lastCheck, finding }) => (check ?? lastCheck) !== null && finding !== 'passed')

function Finished({ run, files, hasSeenChanges, underWay, onAct, onDialog }: RunControls) {
  const { t } = useTranslation()
  const needsCheck = run.can.checkAgain && lacksPass(run)
  const isCommitted = run.phases.at(-1)!.commits.length > 0
  const actions: (FinishedAction | false)[] = [
    run.can.fixes !== null && {
      label: t('lineComments.send', { count: run.comments.length }),
      opensDialog: true,
      onClick: () => onDialog(hasUnsavedLineComments(run) ? { diff: {} } : { kind: 'fixes', slot: run.can.fixes! }),
    },
    needsCheck && {
      label: t('check.again'),
      disabled: underWay !== undefined,
      onClick: () => onAct({ kind: 'checkAgain' }),
    },
    // It stands there while the files are being read, so that the main action does not change under the pointer.
    (!files || hasDiff(files) || run.comments.length > 0) && {
      label: t('diff.title'),
      opensDialog: true,
      onClick: () => onDialog({ diff: {} }),
    },
    run.can.commit && {
      label: t('commits.open'),
      opensDialog: true,
      isMain: hasSeenChanges && !needsCheck && !isCommitted && !run.can.fixes,
      onClick: () => onDialog('commit'),
    },
    run.can.review && { label: t('runs.assessment.title'), opensDialog: true, onClick: () => onDialog('assessment') },
  ]
  return <VerdictCard run={run} actions={actions.filter(action => action !== false)} />
}

function Stopped({ retryModel, ...controls }: RunControls & { retryModel?: string }) {
  const { t } = useTranslation()
  const { sessionId, run, files, underWay, onAct, onDialog, onOpenSession } = controls
  const { can, position } = run
  const phase = run.phases[position]!
  const asked = askedIn(run)
  const ways: Record<Way, () => void> = {
    'resume': () => onAct({ kind: 'resume' }),
    'restore-tests': () => onAct({ kind: 'restoreTests', position: can.tests! }),
    'accept-tests': () => onAct({ kind: 'acceptTests', position: can.tests! }),
    'check': () => onAct({ kind: 'check', position }),
    'continue': () => onAct({ kind: 'continue', position: can.continue! }),
    'retry': () => onAct({ kind: 'start', request: { slot: can.retry! } }),
    'change': () => onDialog({ kind: 'retry', slot: can.retry! }),
    'go-on': () => onOpenSession(phase.sessionId!),
    'mark-done': () => onAct({ kind: 'markDone', slot: can.markDone! }),
    'redo': () => onDialog({ kind: 'phaseAgain', slot: can.phaseAgain! }),
    'end': () => onDialog('end'),
  }
  return (
    <WaysOn
      sessionId={sessionId}
      run={run}
      retryModel={retryModel}
      busy={underWay !== undefined}
      onTake={way => ways[way]()}
    >
      {asked?.kind === 'permission' && <PermissionAsked {...asked} />}
      {asked?.kind === 'question' && <ExecutorQuestions {...controls} {...asked} />}
      {run.reason === 'tests-changed' && (
        <TestChanges
          title={t('check.tests.holding')}
          tests={phase.tests.filter(({ holds }) => holds)}
          changes={files?.phases[position]}
          onOpen={(path, afterFailure) => onDialog({ diff: { path, position, afterFailure } })}
        />
      )}
    </WaysOn>
  )
}

function PastLimit({ run, onAct }: RunControls) {
  const { t } = useTranslation()
  return (
    <Callout heading={reasonOf(t, run)} mark={markOf(run)} remarks={remarksOf(t, run)}>
      <LimitForm
        used={totalTokens(run.usage.attempts)}
        limit={run.usage.limit}
        onLimit={tokens => onAct({ kind: 'limit', tokens })}
      />
    </Callout>
  )
}

/** A run without phases has no next phase to start. */
function UndoneWhole({ run, onDialog }: RunControls) {
  const { t } = useTranslation()
  const again = (
    <Button
      variant="primary"
      aria-haspopup="dialog"
      onClick={() => onDialog({ kind: 'runAgain', slot: run.can.runAgain! })}
    >
      {t('runs.runAgain')}
    </Button>
  )
  return <Callout heading={t('runs.undoneWhole')} remarks={remarksOf(t, run)} actions={again} />
}

/** The one notice at the top of a run, with its one main action. */
export function RunCallout(controls: RunControls) {
  const { sessionId, run, underWay, onAct, onDialog, onOpenSession } = controls
  const next = useNextStart(run)
  const beside = <Beside sessionId={sessionId} run={run.ref} />
  if (run.state === 'done') return <Finished {...controls} />
  if (run.reason === 'token-limit') return <PastLimit {...controls} />
  if (run.waysOn.length > 0) {
    return (
      <>
        {run.can.retry && beside}
        <Stopped {...controls} retryModel={next?.model} />
      </>
    )
  }
  if (run.reason === 'undone' && !next && run.can.runAgain) return <UndoneWhole {...controls} />
  if (run.state !== 'waiting' || !next)
    return <RunNotices sessionId={sessionId} run={run} onOpenSession={onOpenSession} />
  return (
    <>
      {beside}
      <NextStep
        run={run}
        next={next}
        starting={underWay?.kind === 'start' || underWay?.kind === 'resume'}
        onStart={() => onAct({ kind: 'start', request: { slot: next.slot } })}
        onResume={() => onAct({ kind: 'resume' })}
        onPrepare={kind => onDialog({ kind, slot: next.slot })}
      />
    </>
  )
}
