import { useTranslation } from 'react-i18next'
import { isPastLimit, type Run, type RunStatus } from '../../../host/contract.ts'
import { Button, LinkIcon } from '../../dsh/primitives.tsx'
import { nextTryOf, reasonOf } from '../../plan/status.ts'
import { Notice } from '../controls/Notice.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'

interface Props {
  /** The session that shows the run. */
  sessionId: string
  run: Run
  onOpenSession(sessionId: string): void
}

/** The tab has a card or a fuller notice for each of these reasons. */
const TOLD_ELSEWHERE: RunStatus['reason'][] = ['click', 'undone', 'restarted', 'token-limit', 'hindered', 'file']

/** Why a run is not going on by itself, where the card with its ways on does not say so. */
export function RunNotices({ sessionId, run, onOpenSession }: Props) {
  const { t } = useTranslation()
  const { state, trouble, automatic, can } = run
  const reason = run.waysOn.length === 0 && !TOLD_ELSEWHERE.includes(run.reason) && reasonOf(t, run)
  const chat = run.reason === 'chat' ? run.phases[run.cause]!.sessionId : null
  return (
    <>
      {trouble && state !== 'undoing' && (
        <ProblemNotice
          problem={trouble.failure}
          title={t(run.reason === 'hindered' ? 'runs.why.waiting.hindered' : 'runs.stepFailed')}
          tone="warning"
          actions={<span className={shared.caption}>{nextTryOf(t, run)}</span>}
        />
      )}
      {reason && (
        <Notice
          tone={state === 'done' ? 'warning' : 'info'}
          actions={
            chat !== null &&
            chat !== sessionId && (
              <Button size="sm" variant="outline" icon={<LinkIcon />} onClick={() => onOpenSession(chat)}>
                {t('runs.openChat')}
              </Button>
            )
          }
        >
          {reason}
        </Notice>
      )}
      {can.end && isPastLimit(run.usage) && (
        <Notice tone="warning">{t('tokens.limit.passed', { limit: run.usage.limit })}</Notice>
      )}
      {automatic === 'paused' && can.automatic && <Notice>{t('runs.paused')}</Notice>}
      {run.forgotten && <Notice>{t('runs.forgotten')}</Notice>}
    </>
  )
}
