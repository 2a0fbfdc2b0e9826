import { useTranslation } from 'react-i18next'
import type { Changes, Run, Slot } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { markedFirst } from '../../plan/changed-files.ts'
import shared from '../controls/shared.module.css'
import { Asides } from './Asides.tsx'
import css from './changes.module.css'
import { FileLine } from './FileLine.tsx'
import { FileList } from './FileList.tsx'

interface Props {
  run: Run
  position: number
  /** Absent until they have been read. */
  changes?: Changes | null
  onOpen(path: string): void
  onUndo(): void
  onRedo(slot: Slot): void
}

function whyEmpty({ gap, byOthers, later }: Changes) {
  if (gap) return 'noneSeen'
  return byOthers || later ? 'noneOwn' : 'none'
}

/** On a phase's row: what it changed, and the ways to take that back. */
export function PhaseChanges({ run, position, changes, onOpen, onUndo, onRedo }: Props) {
  const { t } = useTranslation()
  const { number, state } = run.phases[position]!
  const { undo, redo, undone } = run.undo.phases[position]!
  const opensDialog = { 'size': 'sm', 'aria-haspopup': 'dialog' } as const
  const isEmpty = changes?.files.length === 0 && !changes.vanished && state !== 'running'
  if (!changes && !undone && !undo && !redo) return null
  return (
    <div className={css.phase}>
      {undone && <p className={shared.caption}>{t('undo.undone')}</p>}
      {isEmpty && <p className={shared.caption}>{t(`files.${whyEmpty(changes)}`)}</p>}
      {run.phased && changes && changes.files.length > 0 && (
        <FileList title={t('files.ofPhase', { number })} files={markedFirst(changes.files)}>
          {file => <FileLine file={file} onOpen={onOpen} />}
        </FileList>
      )}
      {run.phased && changes && <Asides folded asides={changes} />}
      <div className={css.buttons}>
        {undo && (
          <Button {...opensDialog} onClick={onUndo}>
            {run.phased ? t('undo.openPhase', { number }) : t('undo.openRun')}
          </Button>
        )}
        {redo && (
          <Button {...opensDialog} onClick={() => onRedo(redo)}>
            {t('runs.numberAgain', { number })}
          </Button>
        )}
      </div>
    </div>
  )
}
