import { Fragment, type ReactNode, useId } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run, WayOn } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { askedIn, failureIn, markOf, nextTryOf, reasonOf, remarksOf } from '../../plan/status.ts'
import { placeWaysOn } from '../../plan/ways-on.ts'
import shared from '../controls/shared.module.css'
import { Callout } from './Callout.tsx'
import css from './runs.module.css'

/** `change` opens the preview of what Retry would send. */
export type Way = Exclude<WayOn, 'raise-limit'> | 'change'

interface Props {
  /** The session that shows it. */
  sessionId: string
  run: Run
  /** What Retry starts on. */
  retryModel?: string
  busy: boolean
  onTake(way: Way): void
  /** What the user must see to choose. */
  children?: ReactNode
}

const OPENS_DIALOG: Way[] = ['change', 'redo', 'end']

/** A run that has stopped: why, and what the user can do about it. Each way says where it leads. */
export function WaysOn({ sessionId, run, retryModel, busy, onTake, children }: Props) {
  const { t } = useTranslation()
  const id = useId()
  const { can, state } = run
  const { check, sessionId: executor } = run.phases[run.position]!
  const failure = failureIn(run)
  const isOutage = state === 'retrying'
  const asked = askedIn(run)?.kind
  const ways = placeWaysOn(run)
    .atTop.filter(way => way !== 'raise-limit')
    .filter(way => way !== 'go-on' || executor)
    .flatMap((way): Way[] => (way === 'retry' ? [way, 'change'] : [way]))

  function wordsFor(way: Way): { label: string; hint?: string | false } {
    switch (way) {
      case 'resume':
        return { label: t('runs.resume'), hint: t('runs.ways.resume') }
      case 'restore-tests':
        return { label: t('check.restoreTests'), hint: t('runs.ways.restore-tests') }
      case 'accept-tests':
        return { label: t('check.acceptTests'), hint: t('runs.ways.accept-tests') }
      case 'check':
        return { label: t('check.run'), hint: t('runs.ways.check') }
      case 'continue':
        return { label: t('runs.continue'), hint: t(isOutage ? 'runs.ways.now' : 'runs.ways.continue') }
      case 'retry':
        return { label: t('standing.retry'), hint: retryModel && t('model.runsOn', { model: retryModel }) }
      case 'change':
        return { label: t('runs.change') }
      case 'go-on':
        return {
          label: t(executor === sessionId ? 'runs.goOnHere' : 'runs.goOn'),
          hint: t(asked === 'permission' ? 'runs.ways.permission' : 'runs.ways.go-on'),
        }
      case 'mark-done':
        return { label: t('runs.markDone'), hint: check !== null && t('check.overrides') }
      case 'redo':
        return { label: t('runs.numberAgain', { number: run.phases[can.phaseAgain!.position]!.number }) }
      case 'end':
        return { label: t('runs.end.open'), hint: state === 'undoing' && t('runs.end.givesUpUndo') }
    }
  }

  return (
    <Callout
      heading={reasonOf(t, run)}
      mark={markOf(run)}
      remarks={[
        failure && !isOutage && <span data-code={failure.code}>{t(`errors.${failure.code}`, { ...failure })}</span>,
        failure?.detail,
        state === 'undoing' && nextTryOf(t, run),
        ...remarksOf(t, run),
      ]}
    >
      {children}
      <div className={css.ways}>
        {ways.map((way, index) => {
          const { label, hint } = wordsFor(way)
          return (
            <Fragment key={way}>
              <Button
                variant={index === 0 && way !== 'end' && asked !== 'question' ? 'primary' : 'outline'}
                disabled={busy && way !== 'go-on'}
                aria-haspopup={OPENS_DIALOG.includes(way) ? 'dialog' : undefined}
                aria-describedby={`${id}-${way}`}
                onClick={() => onTake(way)}
              >
                {label}
              </Button>
              <p id={`${id}-${way}`} className={shared.caption}>
                {hint}
              </p>
            </Fragment>
          )
        })}
      </div>
    </Callout>
  )
}
