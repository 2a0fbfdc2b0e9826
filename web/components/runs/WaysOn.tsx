import { Fragment, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run, WayOn } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import type { StartKind } from '../../plan/runs.ts'
import { failureIn, nextTryOf, reasonOf } from '../../plan/status.ts'
import shared from '../controls/shared.module.css'
import css from './runs.module.css'

interface Props {
  /** The session that shows it. */
  sessionId: string
  run: Run
  /** What Retry starts on. */
  retryModel?: string
  busy: boolean
  onOpenSession(sessionId: string): void
  onRetry(): void
  onContinue(): void
  onCheck(): void
  onRestoreTests(): void
  onAcceptTests(): void
  onMarkDone(): void
  onPrepare(kind: StartKind): void
  onEnd(): void
}

/** A run that has stopped: why, and what the user can do about it. */
export function WaysOn({
  sessionId,
  run,
  retryModel,
  busy,
  onOpenSession,
  onRetry,
  onContinue,
  onCheck,
  onRestoreTests,
  onAcceptTests,
  onMarkDone,
  onPrepare,
  onEnd,
}: Props) {
  const { t } = useTranslation()
  const { can, state, waysOn } = run
  const { check, sessionId: executor } = run.phases[run.position]!
  const failure = failureIn(run)
  const isOutage = state === 'retrying'
  const captions = [
    failure?.detail,
    isOutage && waysOn.includes('continue') && t('runs.continueNow'),
    !isOutage && check !== null && waysOn.includes('mark-done') && t('check.overrides'),
    waysOn.includes('retry') && retryModel && t('model.runsOn', { model: retryModel }),
    state === 'undoing' && nextTryOf(t, run),
    state === 'undoing' && t('runs.end.givesUpUndo'),
  ]

  function buttonsFor(way: WayOn, isMain: boolean): Exclude<ReactNode, undefined> {
    const button = { variant: isMain ? 'primary' : 'outline', disabled: busy } as const
    switch (way) {
      case 'restore-tests':
        return (
          <Button {...button} onClick={onRestoreTests}>
            {t('check.restoreTests')}
          </Button>
        )
      case 'accept-tests':
        return (
          <Button {...button} onClick={onAcceptTests}>
            {t('check.acceptTests')}
          </Button>
        )
      case 'check':
        return (
          <Button {...button} onClick={onCheck}>
            {t('check.run')}
          </Button>
        )
      case 'continue':
        return (
          <Button {...button} onClick={onContinue}>
            {t('runs.continue')}
          </Button>
        )
      case 'retry':
        return (
          <>
            <Button {...button} onClick={onRetry}>
              {t('standing.retry')}
            </Button>
            <Button variant="outline" disabled={busy} aria-haspopup="dialog" onClick={() => onPrepare('retry')}>
              {t('runs.change')}
            </Button>
          </>
        )
      case 'go-on':
        return (
          executor && (
            <Button variant={button.variant} onClick={() => onOpenSession(executor)}>
              {t(executor === sessionId ? 'runs.goOnHere' : 'runs.goOn')}
            </Button>
          )
        )
      case 'mark-done':
        return (
          <Button {...button} onClick={onMarkDone}>
            {t('runs.markDone')}
          </Button>
        )
      case 'redo': {
        const { position } = can.phaseAgain!
        return (
          <Button {...button} aria-haspopup="dialog" onClick={() => onPrepare('phaseAgain')}>
            {position === run.position
              ? t('runs.phaseAgain')
              : t('runs.numberAgain', { number: run.phases[position]!.number })}
          </Button>
        )
      }
      case 'end':
        return (
          <Button variant={isMain ? 'outline' : undefined} disabled={busy} aria-haspopup="dialog" onClick={onEnd}>
            {t('runs.end.open')}
          </Button>
        )
    }
  }

  return (
    <div className={css.next} data-stuck>
      <div role="status">
        <p className={shared.heading}>{reasonOf(t, run)}</p>
        {failure && !isOutage && (
          <p className={shared.caption} data-code={failure.code}>
            {t(`errors.${failure.code}`, { ...failure })}
          </p>
        )}
        {captions.map(
          (caption, index) =>
            caption && (
              <p key={index} className={shared.caption}>
                {caption}
              </p>
            ),
        )}
      </div>
      <div className={shared.row}>
        {waysOn.map((way, index) => (
          <Fragment key={way}>{buttonsFor(way, index === 0)}</Fragment>
        ))}
      </div>
    </div>
  )
}
