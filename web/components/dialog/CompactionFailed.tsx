import { useTranslation } from 'react-i18next'
import { Button, ChevronLeftIcon } from '../../dsh/primitives.tsx'
import type { Problem } from '../../failure.ts'
import { DialogBody, DialogFooter } from '../controls/DialogFrame.tsx'
import { Notice } from '../controls/Notice.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import { RunsOn } from './RunsOn.tsx'

const COMPACTION_CODES: Problem['code'][] = [
  'compaction-unavailable',
  'nothing-to-compact',
  'compaction-busy',
  'summary-failed',
  'compaction-cancelled',
]

export function isCompactionProblem(problem: Problem | undefined): problem is Problem {
  return problem !== undefined && COMPACTION_CODES.includes(problem.code)
}

interface Props {
  problem: Problem
  /** The chosen model, by name. */
  model: string
  /** It can continue this session only after a summary. */
  imagesInTheWay?: boolean
  /** The chosen model's name, if the uncompacted history is too large for it. */
  tooLargeFor?: string
  onBack(): void
  onCancel(): void
  onExecuteAnyway(): void
  /** Absent when Instant is what failed, or has nothing to offer. */
  onInstant?: () => void
  onRetry(): void
}

export function CompactionFailed({
  problem,
  model,
  imagesInTheWay,
  tooLargeFor,
  onBack,
  onCancel,
  onExecuteAnyway,
  onInstant,
  onRetry,
}: Props) {
  const { t } = useTranslation()
  const tone = problem.code === 'compaction-cancelled' ? 'info' : 'error'
  const retryable = problem.code !== 'nothing-to-compact' && problem.code !== 'compaction-unavailable'
  return (
    <>
      <DialogBody>
        <ProblemNotice problem={problem} tone={tone} title={t('compactionFailed.title')} />
        {tooLargeFor && <Notice tone="warning">{t('advice.doesNotFit', { model: tooLargeFor })}</Notice>}
        {imagesInTheWay && <ProblemNotice problem={{ code: 'history-has-images' }} tone="warning" />}
        <RunsOn model={model} />
      </DialogBody>
      <DialogFooter>
        <Button icon={<ChevronLeftIcon />} onClick={onBack}>
          {t('dialog.back')}
        </Button>
        <Button variant="outline" onClick={onCancel}>
          {t('common.cancel')}
        </Button>
        {!imagesInTheWay && (
          <Button variant={retryable ? 'outline' : 'primary'} onClick={onExecuteAnyway}>
            {t('compactionFailed.anyway')}
          </Button>
        )}
        {onInstant && !imagesInTheWay && (
          <Button variant="outline" onClick={onInstant}>
            {t('compactionFailed.instant')}
          </Button>
        )}
        {retryable && (
          <Button variant="primary" onClick={onRetry}>
            {t('compactionFailed.retry')}
          </Button>
        )}
      </DialogFooter>
    </>
  )
}
