import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run, UndoOutcome } from '../../host/contract.ts'
import { Notice } from '../components/controls/Notice.tsx'
import { Button } from '../dsh/primitives.tsx'
import { BringBackDialog } from './BringBackDialog.tsx'

interface Props {
  sessionId: string
  run: Run
  path: string
  outcome: UndoOutcome
  onBroughtBack(): void
}

/** Says what became of a file that was just undone, and offers it back. */
export function FileUndone({ sessionId, run, path, outcome, onBroughtBack }: Props) {
  const { t } = useTranslation()
  const [isOpen, setOpen] = useState(false)
  const kept = run.undo.kept.findLast(undo => undo.path === path)
  if (outcome.restored + outcome.deleted === 0) return <Notice tone="warning">{t('undoFile.left', { path })}</Notice>
  const offer = (
    <Button size="sm" variant="outline" aria-haspopup="dialog" onClick={() => setOpen(true)}>
      {t('undoFile.bringBack')}
    </Button>
  )
  return (
    <>
      <Notice actions={kept && offer}>{t('undoFile.done', { path })}</Notice>
      {kept && isOpen && (
        <BringBackDialog
          sessionId={sessionId}
          run={run.ref}
          at={kept.at}
          onDone={onBroughtBack}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  )
}
