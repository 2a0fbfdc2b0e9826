import { useTranslation } from 'react-i18next'
import { hasFailed } from '../../host/contract.ts'
import { PhaseChanges } from '../components/changes/PhaseChanges.tsx'
import shared from '../components/controls/shared.module.css'
import { Switch } from '../components/controls/Switch.tsx'
import { SentComments } from '../components/diff/SentComments.tsx'
import { Part } from '../components/runs/Part.tsx'
import { PhaseActions } from '../components/runs/PhaseActions.tsx'
import { PhaseList } from '../components/runs/PhaseList.tsx'
import { Button } from '../dsh/primitives.tsx'
import { hasDiff } from '../plan/files-to-review.ts'
import { placeWaysOn } from '../plan/ways-on.ts'
import { FinalCheck } from './FinalCheck.tsx'
import { PhaseCheck } from './PhaseCheck.tsx'
import type { RunControls } from './run-controls.ts'

interface Props extends RunControls {
  isAutomatic: boolean
  onAutomatic(on: boolean): void
}

/** The Plan tab's part on a run's phases: their rows, the final check, and the ways to change what is left. */
export function RunPhases({ isAutomatic, onAutomatic, ...controls }: Props) {
  const { t } = useTranslation()
  const { sessionId, run, files, underWay, onAct, onDialog, onOpenSession } = controls
  const { can, finalCheck } = run
  const opensDialog = { 'size': 'sm', 'variant': 'outline', 'aria-haspopup': 'dialog' } as const
  const endsHere = can.end && !placeWaysOn(run).atTop.includes('end')
  // The final check follows the phases, unless it has failed and so must be seen first.
  const final = finalCheck && <FinalCheck sessionId={sessionId} run={run} result={finalCheck} />
  return (
    <Part
      title={t(run.phased ? 'runs.phases' : 'runs.execution')}
      actions={
        can.automatic && (
          <label className={shared.choice}>
            {t('runs.automatic')}
            <Switch checked={isAutomatic} onChange={onAutomatic} />
          </label>
        )
      }
    >
      {hasFailed(finalCheck) && final}
      <PhaseList
        sessionId={sessionId}
        run={run}
        changes={files?.phases}
        onOpenSession={onOpenSession}
        actions={position => (
          <PhaseActions
            run={run}
            position={position}
            busy={underWay !== undefined}
            onReview={run.phased && hasDiff(files, position) ? () => onDialog({ diff: { position } }) : undefined}
            onMarkDone={slot => onAct({ kind: 'markDone', slot })}
            onWithdraw={() => onAct({ kind: 'withdrawFixes', position })}
            onUndo={() => onDialog({ undo: position })}
            onRedo={slot => onDialog({ kind: 'phaseAgain', slot })}
          />
        )}
      >
        {position => (
          <>
            {run.phases[position]!.comments && <SentComments comments={run.phases[position]!.comments} />}
            <PhaseCheck sessionId={sessionId} run={run} position={position} />
            <PhaseChanges
              run={run}
              position={position}
              changes={files?.phases[position]}
              onOpen={(path, afterFailure) => onDialog({ diff: { path, position, afterFailure } })}
            />
          </>
        )}
      </PhaseList>
      {!hasFailed(finalCheck) && final}
      {(can.edit || endsHere) && (
        <div className={shared.row}>
          {can.edit && (
            <Button {...opensDialog} onClick={() => onDialog('edit')}>
              {t('edits.open')}
            </Button>
          )}
          {endsHere && (
            <Button {...opensDialog} onClick={() => onDialog('end')}>
              {t('runs.end.open')}
            </Button>
          )}
        </div>
      )}
    </Part>
  )
}
