import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { Button, ChevronDownIcon, ChevronRightIcon } from '../../dsh/primitives.tsx'
import type { FileToReview } from '../../plan/files-to-review.ts'
import { FileLine } from '../changes/FileLine.tsx'
import css from './diff.module.css'

interface Props {
  file: FileToReview
  folded: boolean
  /** It keeps this height while its lines are on their way, so that the files below stay where they are. */
  minHeight?: number
  onFold(folded: boolean): void
  /** Absent while its changes cannot be taken back. */
  onUndo?(): void
  children: ReactNode
}

/** One file of the scrolling diff. Its name stays in view for as long as its lines are. */
export function FileFrame({ file, folded, minHeight, onFold, onUndo, children }: Props) {
  const { t } = useTranslation()
  const { path, test } = file
  return (
    <section className={css.file} aria-label={path} style={{ minHeight }}>
      <div className={css.fileHeader}>
        <Button
          size="sm"
          aria-label={t('diff.linesOf', { path })}
          aria-expanded={!folded}
          icon={folded ? <ChevronRightIcon /> : <ChevronDownIcon />}
          onClick={() => onFold(!folded)}
        />
        <div className={css.fileName}>
          <FileLine file={file} remark={test && t(`check.tests.kinds.${test}`)} />
        </div>
        {onUndo && (
          <Button size="sm" aria-haspopup="dialog" aria-label={t('undoFile.openFor', { path })} onClick={onUndo}>
            {t('undoFile.open')}
          </Button>
        )}
      </div>
      {!folded && children}
    </section>
  )
}
