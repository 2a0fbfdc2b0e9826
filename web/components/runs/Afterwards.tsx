import { useTranslation } from 'react-i18next'
import type { Run } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'

interface Props {
  run: Pick<Run, 'state' | 'reason' | 'next' | 'can'>
  onRunAgain(): void
  /** Absent if there is no diff. */
  onReview?(): void
  onCommit(): void
  onAssess(): void
}

/**
 * What can be done with a result. A finished run offers both reviews and Commit beside its verdict, and one that was
 * undone whole offers Run again at the top.
 */
export function Afterwards({ run: { state, reason, next, can }, onRunAgain, onReview, onCommit, onAssess }: Props) {
  const { t } = useTranslation()
  const button = { 'size': 'sm', 'variant': 'outline', 'aria-haspopup': 'dialog' } as const
  return (
    <div className={shared.row}>
      {onReview && state !== 'done' && (
        <Button {...button} onClick={onReview}>
          {t('diff.title')}
        </Button>
      )}
      {can.commit && state !== 'done' && (
        <Button {...button} onClick={onCommit}>
          {t('commits.open')}
        </Button>
      )}
      {can.runAgain && (reason !== 'undone' || next) && (
        <Button {...button} onClick={onRunAgain}>
          {t('runs.runAgain')}
        </Button>
      )}
      {can.review && state !== 'done' && (
        <Button {...button} onClick={onAssess}>
          {t('runs.assessment.title')}
        </Button>
      )}
    </div>
  )
}
