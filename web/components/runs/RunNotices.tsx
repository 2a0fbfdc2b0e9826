import { useTranslation } from 'react-i18next'
import { hasFailed, isPastLimit, type Run } from '../../../host/contract.ts'
import { Button, LinkIcon } from '../../dsh/primitives.tsx'
import { Notice } from '../controls/Notice.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'

interface Props {
  /** The session that shows the run. */
  sessionId: string
  run: Run
  onOpenSession(sessionId: string): void
}

/** Why a run is not going on by itself, where no phase's row says so. */
export function RunNotices({ sessionId, run, onOpenSession }: Props) {
  const { t, i18n } = useTranslation()
  const { failure, retryAt, hold, automatic, can } = run
  const held = hold && run.phases[hold.position]!
  const chat = hold?.reason === 'chat' && held?.sessionId !== sessionId ? held?.sessionId : undefined
  // The heading says that all is done.
  const doubted = run.state === 'done' && run.phases.findLast(({ lastCheck }) => hasFailed(lastCheck))
  const time = retryAt === null ? undefined : new Date(retryAt).toLocaleTimeString(i18n.resolvedLanguage)
  return (
    <>
      {failure && (
        <ProblemNotice
          problem={failure}
          title={t(automatic === 'on' && can.next && !hold ? 'runs.didNotContinue' : 'runs.notSaved')}
          tone="warning"
          actions={time && <span className={shared.caption}>{t('runs.retryAt', { time })}</span>}
        />
      )}
      {hold && hold.reason !== 'file' && (
        <Notice
          actions={
            chat && (
              <Button size="sm" variant="outline" icon={<LinkIcon />} onClick={() => onOpenSession(chat)}>
                {t('runs.hold.open')}
              </Button>
            )
          }
        >
          {t(`runs.hold.${hold.reason}`, { number: held!.number })}
        </Notice>
      )}
      {can.end && isPastLimit(run.usage) && (
        <Notice tone="warning">{t('tokens.limit.passed', { limit: run.usage.limit })}</Notice>
      )}
      {doubted && (
        <Notice tone="warning">
          {t(run.phased ? 'check.failedIn' : 'check.failedWhole', { number: doubted.number })}
        </Notice>
      )}
      {automatic === 'paused' && can.automatic && <Notice>{t('runs.paused')}</Notice>}
      {run.forgotten && <Notice>{t('runs.forgotten')}</Notice>}
    </>
  )
}
