import { useTranslation } from 'react-i18next'
import type { Run, UndoOutcome, UndoPreview as Preview } from '../../host/contract.ts'
import { DialogBody, DialogFooter, DialogFrame } from '../components/controls/DialogFrame.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { Progress } from '../components/controls/Progress.tsx'
import shared from '../components/controls/shared.module.css'
import { Button } from '../dsh/primitives.tsx'
import { type UndoTarget, useUndo, useUndoPreview } from '../hooks/useUndo.ts'
import { joinSentences } from '../plan/sentences.ts'
import { UndoPreview } from './UndoPreview.tsx'

interface Props {
  sessionId: string
  run: Run
  target: UndoTarget
  onOpenSession(sessionId: string): void
  onUndone(outcome: UndoOutcome): void
  onClose(): void
}

export function UndoDialog({ sessionId, run, target, onOpenSession, onUndone, onClose }: Props) {
  const { t } = useTranslation()
  const { write, underWay, problem } = useUndo(sessionId, run.ref, target, onUndone)
  const previewing = useUndoPreview(sessionId, run.ref, target)
  const { preview, consent } = previewing
  const kind = target === 'reinstate' ? target : run.phased ? 'phase' : 'run'
  const file = typeof target === 'object' ? target : undefined
  const position = typeof target === 'number' ? target : file?.position
  const number = position === undefined ? '' : run.phases[position]!.number
  const title = file ? t('undoFile.title') : t(`undo.${kind}.title`, { number })
  // Undoing a phase changes its state even if no file is ticked.
  const isPointless = file !== undefined && previewing.ticked.size === 0

  function promiseOf({ positions, stayWaiting }: Preview) {
    if (file) return t(position === undefined ? 'undoFile.ofRun' : 'undoFile.ofPhase', { number })
    const named = (some: number[]) => ({ count: some.length, numbers: some.map(at => run.phases[at]!.number) })
    if (stayWaiting.length === 0) return t(`undo.${kind}.what`, named(positions))
    const counting = positions.filter(position => !stayWaiting.includes(position))
    return joinSentences([
      t('undo.reinstate.files'),
      counting.length > 0 && t('undo.reinstate.counts', named(counting)),
      t('undo.reinstate.waits', named(stayWaiting)),
    ])
  }

  return (
    // It stays until the host has answered, so that a failure is seen.
    <DialogFrame title={title} closeLabel={t('common.close')} onClose={() => underWay || onClose()}>
      <DialogBody>
        {problem && problem.code !== preview?.obstacle?.code && <ProblemNotice problem={problem} />}
        {preview && <p className={shared.verbatim}>{promiseOf(preview)}</p>}
        <UndoPreview sessionId={sessionId} run={run.ref} previewing={previewing} onOpenSession={onOpenSession} />
      </DialogBody>
      <DialogFooter>
        <Button disabled={underWay} onClick={onClose}>
          {t('common.cancel')}
        </Button>
        {underWay && <Progress>{t('undo.underWay')}</Progress>}
        <Button variant="primary" disabled={!consent || isPointless || underWay} onClick={() => write(consent!)}>
          {t(target === 'reinstate' ? 'undo.reinstate.title' : 'undo.confirm')}
        </Button>
      </DialogFooter>
    </DialogFrame>
  )
}
