import { useTranslation } from 'react-i18next'
import type { Run } from '../../../host/contract.ts'
import { Button, Spinner } from '../../dsh/primitives.tsx'
import { lastStarted, modelOf, placedTitle, type StartKind } from '../../plan/runs.ts'
import shared from '../controls/shared.module.css'
import css from './runs.module.css'

interface Props {
  run: Run
  /** What the user has written for the next phase, in place of the last one's note. */
  note?: string
  /** Likewise. */
  model?: string | null
  /** And in place of the check on the phase's row. */
  check?: string
  starting: boolean
  onStart(): void
  /** Opens the preview of a hand-off. */
  onPrepare(kind: StartKind): void
}

/** Between two phases: which is next, and what it starts with. */
export function NextStep({ run, note, model: chosen, check, starting, onStart, onPrepare }: Props) {
  const { t } = useTranslation()
  const before = lastStarted(run)
  const model = chosen ?? (before && modelOf(t, before))
  const text = note ?? before?.note
  return (
    <div className={css.next}>
      <div>
        <p className={shared.heading}>
          {t('runs.next')} {placedTitle(run, run.phases[run.position]!)}
        </p>
        {model && <p className={shared.caption}>{t('model.runsOn', { model })}</p>}
        {check !== undefined && (
          <p className={`${shared.caption} ${css.clamped}`}>
            {check.trim() ? t('phasing.nextCheck', { check }) : t('phasing.noCheck')}
          </p>
        )}
        {text && (
          <p className={`${shared.caption} ${css.clamped}`}>
            {t('runs.nextNote')} {text}
          </p>
        )}
      </div>
      <div className={shared.row}>
        <Button variant="outline" aria-haspopup="dialog" disabled={starting} onClick={() => onPrepare('next')}>
          {t('runs.change')}
        </Button>
        <Button variant="primary" icon={starting ? <Spinner /> : undefined} disabled={starting} onClick={onStart}>
          {t('runs.start.next.confirm')}
        </Button>
      </div>
    </div>
  )
}
