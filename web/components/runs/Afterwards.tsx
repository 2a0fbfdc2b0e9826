import { useTranslation } from 'react-i18next'
import type { Run } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import css from './runs.module.css'

interface Props {
  run: Pick<Run, 'state' | 'can'>
  onRunAgain(): void
  onAssess(): void
}

/** What can be done with a result. Once the run is done, that is its next step. */
export function Afterwards({ run: { state, can }, onRunAgain, onAssess }: Props) {
  const { t } = useTranslation()
  const done = state === 'done'
  const button = { 'size': done ? 'md' : 'sm', 'aria-haspopup': 'dialog' } as const
  const buttons = (
    <div className={shared.row}>
      {can.runAgain && (
        <Button {...button} variant="outline" onClick={onRunAgain}>
          {t('runs.runAgain')}
        </Button>
      )}
      {can.review && (
        <Button {...button} variant={done ? 'primary' : 'outline'} onClick={onAssess}>
          {t('runs.assessment.title')}
        </Button>
      )}
    </div>
  )
  return done ? (
    <div className={css.next}>
      <p className={shared.heading}>{t('runs.finished')}</p>
      {buttons}
    </div>
  ) : (
    buttons
  )
}
