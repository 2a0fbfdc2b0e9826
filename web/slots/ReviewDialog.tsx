import { useTranslation } from 'react-i18next'
import type { Run } from '../../host/contract.ts'
import { DialogBody, DialogFooter, DialogFrame } from '../components/controls/DialogFrame.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { Verbatim } from '../components/controls/Verbatim.tsx'
import css from '../components/runs/runs.module.css'
import { Button } from '../dsh/primitives.tsx'
import { useLanguage } from '../hooks/useLanguage.ts'
import { useRunMessage } from '../hooks/useRuns.ts'
import { useSteering } from '../hooks/useSteering.ts'

interface Props {
  sessionId: string
  run: Run
  onSent(): void
  onClose(): void
}

/** The message that asks the planner what is missing or wrong, before it is sent. */
export function ReviewDialog({ sessionId, run, onSent, onClose }: Props) {
  const { t } = useTranslation()
  const query = useRunMessage(sessionId, 'run.reviewPreview', { run: run.ref, language: useLanguage() })
  const preview = query.isError ? undefined : query.data
  const { act, underWay, problem } = useSteering(sessionId, run, () => {
    onClose()
    onSent()
  })
  const ready = preview && !preview.sent && !preview.obstacle && !query.isFetching && !underWay
  const obstacle = preview?.obstacle
  const lookAgain = (
    <Button size="sm" variant="outline" onClick={() => query.refetch()}>
      {t('common.tryAgain')}
    </Button>
  )
  return (
    <DialogFrame title={t('runs.review.title')} closeLabel={t('common.close')} onClose={onClose}>
      <DialogBody>
        {problem && problem.code !== obstacle?.code && <ProblemNotice problem={problem} />}
        {preview?.sent && <Notice>{t('runs.review.sent')}</Notice>}
        {obstacle &&
          !preview.sent &&
          (obstacle.code === 'turn-running' ? (
            <Notice tone="warning" actions={lookAgain}>
              {t('runs.review.busy')}
            </Notice>
          ) : (
            <ProblemNotice problem={obstacle} />
          ))}
        <p className={css.quiet}>{t('runs.review.intro')}</p>
        {preview ? (
          <Verbatim
            className={css.message}
            role="region"
            aria-label={t('runs.review.message')}
            tabIndex={0}
            text={preview.text}
          />
        ) : (
          <Loading query={query} />
        )}
      </DialogBody>
      <DialogFooter>
        <Button onClick={onClose}>{t('common.cancel')}</Button>
        <Button
          variant="primary"
          disabled={!ready}
          onClick={() => ready && act({ kind: 'review', digest: preview.digest })}
        >
          {t('runs.review.send')}
        </Button>
      </DialogFooter>
    </DialogFrame>
  )
}
