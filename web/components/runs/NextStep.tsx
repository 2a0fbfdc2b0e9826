import { useTranslation } from 'react-i18next'
import type { Run } from '../../../host/contract.ts'
import { Button, Spinner } from '../../dsh/primitives.tsx'
import type { ShownStart } from '../../hooks/useNextStart.ts'
import { placedTitle, type StartKind } from '../../plan/runs.ts'
import shared from '../controls/shared.module.css'
import css from './runs.module.css'

interface Props {
  run: Run
  next: ShownStart
  starting: boolean
  onStart(): void
  /** Opens the preview of a hand-off. */
  onPrepare(kind: StartKind): void
}

/** Between two phases: which is next, and what it starts with. */
export function NextStep({ run, next, starting, onStart, onPrepare }: Props) {
  const { t } = useTranslation()
  const { model, note, check } = next
  const phase = run.phases[next.slot.position]!
  // The phase's row shows its check already.
  const isOtherCheck = check !== (phase.check ?? '')
  return (
    <div className={css.next}>
      <div>
        <p className={shared.heading}>
          {t('runs.next')} {placedTitle(run, phase)}
        </p>
        <p className={shared.caption}>{t('model.runsOn', { model })}</p>
        {isOtherCheck && (
          <p className={`${shared.caption} ${css.clamped}`}>
            {check.trim() ? t('phasing.nextCheck', { check }) : t('phasing.noCheck')}
          </p>
        )}
        {note && (
          <p className={`${shared.caption} ${css.clamped}`}>
            {t('runs.nextNote')} {note}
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
