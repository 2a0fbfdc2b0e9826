import type { Run, RunRef, Slot } from '../../host/contract.ts'
import { ConfirmEnd } from '../components/runs/ConfirmEnd.tsx'
import type { UndoTarget } from '../hooks/useUndo.ts'
import type { StartKind } from '../plan/runs.ts'
import { AssessmentDialog } from './AssessmentDialog.tsx'
import { ChangesDialog, type ChangesTarget } from './ChangesDialog.tsx'
import { CommitDialog } from './CommitDialog.tsx'
import { RunEditor } from './RunEditor.tsx'
import { StartDialog } from './StartDialog.tsx'
import { UndoDialog } from './UndoDialog.tsx'

/** A hand-off keeps the slot that it was opened on, so that it cannot start another if the run moves meanwhile. */
export type RunDialog =
  | 'assessment'
  | 'commit'
  | 'edit'
  | 'end'
  | { kind: StartKind; slot: Slot }
  | { diff: ChangesTarget }
  | { undo: UndoTarget }

interface Props {
  /** The session that shows the run. */
  sessionId: string
  run: Run
  dialog: RunDialog
  onOpenSession(sessionId: string): void
  onEnd(): void
  onUndone(): void
  /** `again` is the new run, if the plan was run again. */
  onStarted(again?: RunRef): void
  onClose(): void
}

/** Whichever of a run's dialogs is open. */
export function RunDialogs({ sessionId, run, dialog, onOpenSession, onEnd, onUndone, onStarted, onClose }: Props) {
  const common = { sessionId, run, onClose }
  if (dialog === 'end') return <ConfirmEnd undoing={run.state === 'undoing'} onClose={onClose} onConfirm={onEnd} />
  if (dialog === 'commit') return <CommitDialog {...common} />
  if (dialog === 'edit') return <RunEditor {...common} />
  if (dialog === 'assessment') return <AssessmentDialog {...common} onSent={() => onOpenSession(run.ref.sessionId)} />
  if ('diff' in dialog) {
    const leave = () => {
      onClose()
      onStarted()
    }
    return <ChangesDialog {...common} opened={dialog.diff} onOpenSession={onOpenSession} onStarted={leave} />
  }
  if ('undo' in dialog) {
    return <UndoDialog {...common} target={dialog.undo} onOpenSession={onOpenSession} onUndone={onUndone} />
  }
  const again = dialog.kind === 'runAgain' ? dialog.slot.run : undefined
  return <StartDialog {...common} {...dialog} onStarted={() => onStarted(again)} />
}
