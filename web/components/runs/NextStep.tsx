import { useTranslation } from 'react-i18next'
import type { Run } from '../../../host/contract.ts'
import { Button, Spinner } from '../../dsh/primitives.tsx'
import type { ShownStart } from '../../hooks/useNextStart.ts'
import { placedTitle, type StartKind } from '../../plan/runs.ts'
import { remarksOf, warningOf } from '../../plan/status.ts'
import { Callout } from './Callout.tsx'
import css from './runs.module.css'

interface Props {
  run: Run
  next: ShownStart
  starting: boolean
  onStart(): void
  onResume(): void
  /** Opens the preview of a hand-off. */
  onPrepare(kind: StartKind): void
}

/** Between two phases: which is next, why it waits, and what it starts with. */
export function NextStep({ run, next, starting, onStart, onResume, onPrepare }: Props) {
  const { t } = useTranslation()
  const { model, note, check } = next
  const phase = run.phases[next.slot.position]!
  // The phase's row shows its check already.
  const isOtherCheck = check !== (phase.check ?? '')
  const clamped = (text: string) => <span className={css.clamped}>{text}</span>
  return (
    <Callout
      heading={`${t('runs.next')} ${placedTitle(run, phase)}`}
      mark={warningOf(run)}
      remarks={[
        ...remarksOf(t, run),
        t('model.runsOn', { model }),
        isOtherCheck && clamped(check.trim() ? t('phasing.nextCheck', { check }) : t('phasing.noCheck')),
        note && clamped(`${t('runs.nextNote')} ${note}`),
      ]}
      actions={
        <>
          {run.canResume && (
            <Button variant="primary" disabled={starting} onClick={onResume}>
              {t('runs.resume')}
            </Button>
          )}
          <Button
            variant={run.canResume ? 'outline' : 'primary'}
            icon={starting ? <Spinner /> : undefined}
            disabled={starting}
            onClick={onStart}
          >
            {t('runs.start.next.confirm')}
          </Button>
          <Button variant="outline" aria-haspopup="dialog" disabled={starting} onClick={() => onPrepare('next')}>
            {t('runs.change')}
          </Button>
        </>
      }
    />
  )
}
