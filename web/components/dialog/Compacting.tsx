import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import type { Problem } from '../../failure.ts'
import { DialogBody, DialogFooter } from '../controls/DialogFrame.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import { Progress } from '../controls/Progress.tsx'
import shared from '../controls/shared.module.css'

interface Props {
  /** Why cancelling failed. */
  problem?: Problem
  onCancel(): void
}

export function Compacting({ problem, onCancel }: Props) {
  const { t } = useTranslation()
  return (
    <>
      <DialogBody>
        {problem && <ProblemNotice problem={problem} />}
        <Progress>{t('progress.compacting')}</Progress>
        <p className={shared.caption}>{t('progress.compactingHint')}</p>
      </DialogBody>
      <DialogFooter>
        <Button variant="outline" onClick={onCancel}>
          {t('common.cancel')}
        </Button>
      </DialogFooter>
    </>
  )
}
