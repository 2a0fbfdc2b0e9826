import { useTranslation } from 'react-i18next'
import type { Run } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import type { StartKind } from '../../plan/runs.ts'
import shared from '../controls/shared.module.css'
import css from './runs.module.css'

interface Props {
  /** The session that shows it. */
  sessionId: string
  run: Run
  /** What Retry starts on. */
  retryModel?: string | null
  busy: boolean
  onOpenSession(sessionId: string): void
  onRetry(): void
  onContinue(): void
  onMarkDone(): void
  onPrepare(kind: StartKind): void
  onEnd(): void
}

function whyOf({ can, phased, phases, position }: Run) {
  const { reason, failure } = phases[position]!
  if (can.retry) return failure?.code === 'delivery-uncertain' ? 'uncertain' : 'stalled'
  if (reason === 'no-report' && !phased) return 'todos-left'
  return reason ?? 'blocked'
}

/** A run that cannot go on by itself: why not, and what the user can do about it. */
export function WaysOn({
  sessionId,
  run,
  retryModel,
  busy,
  onOpenSession,
  onRetry,
  onContinue,
  onMarkDone,
  onPrepare,
  onEnd,
}: Props) {
  const { t, i18n } = useTranslation()
  const { can } = run
  const { failure, check, sessionId: executor } = run.phases[run.position]!
  const why = whyOf(run)
  const time =
    run.failure === null && run.retryAt ? new Date(run.retryAt).toLocaleTimeString(i18n.resolvedLanguage) : undefined
  const canContinue = can.continue === run.position
  const other = { variant: 'outline', disabled: busy } as const
  return (
    <div className={css.next} data-stuck>
      <div role="status">
        <p className={shared.heading}>{time ? t('runs.why.outage', { time }) : t(`runs.why.${why}`)}</p>
        {failure && !time && (
          <p className={shared.caption} data-code={failure.code}>
            {t(`errors.${failure.code}`, { ...failure })}
          </p>
        )}
        {failure?.detail && <p className={shared.caption}>{failure.detail}</p>}
        {check !== null && can.markDone && !time && <p className={shared.caption}>{t('check.overrides')}</p>}
        {can.retry && retryModel && <p className={shared.caption}>{t('model.runsOn', { model: retryModel })}</p>}
      </div>
      <div className={shared.row}>
        {canContinue && (
          <Button variant="primary" disabled={busy} onClick={onContinue}>
            {t('runs.continue')}
          </Button>
        )}
        {can.retry ? (
          <>
            <Button variant="primary" disabled={busy} onClick={onRetry}>
              {t('standing.retry')}
            </Button>
            <Button {...other} aria-haspopup="dialog" onClick={() => onPrepare('retry')}>
              {t('runs.change')}
            </Button>
          </>
        ) : (
          executor &&
          failure?.code !== 'session-not-found' && (
            <Button variant={canContinue ? 'outline' : 'primary'} onClick={() => onOpenSession(executor)}>
              {t(executor === sessionId ? 'runs.goOnHere' : 'runs.goOn')}
            </Button>
          )
        )}
        {can.markDone?.position === run.position && (
          <Button {...other} onClick={onMarkDone}>
            {t('runs.markDone')}
          </Button>
        )}
        {can.phaseAgain && (
          <Button {...other} aria-haspopup="dialog" onClick={() => onPrepare('phaseAgain')}>
            {can.phaseAgain.position === run.position
              ? t('runs.phaseAgain')
              : t('runs.numberAgain', { number: run.phases[can.phaseAgain.position]!.number })}
          </Button>
        )}
        {can.end && (
          <Button aria-haspopup="dialog" disabled={busy} onClick={onEnd}>
            {t('runs.end.open')}
          </Button>
        )}
      </div>
    </div>
  )
}
