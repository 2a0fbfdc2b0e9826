import { useTranslation } from 'react-i18next'
import type { RunsPage } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import { PlanText } from './PlanText.tsx'
import css from './runs.module.css'

/** The Plan tab before a plan has started. */
export function UnrunPlan({ plan, onOpenDialog }: { plan: NonNullable<RunsPage['plan']>; onOpenDialog(): void }) {
  const { t } = useTranslation()
  const { standing, title } = plan
  const stuck = standing.state === 'stalled' || standing.state === 'uncertain'
  const sentence = stuck
    ? t(`standing.${standing.state}`)
    : standing.state === 'working'
      ? t(`progress.${standing.stage}`)
      : t(standing.state === 'pending' ? 'runs.pending' : 'runs.notRun')
  return (
    <>
      <h2 className={css.title}>{title}</h2>
      <div className={css.next} data-stuck={stuck}>
        <p role="status" className={shared.heading}>
          {sentence}
        </p>
        <Button variant="primary" aria-haspopup="dialog" onClick={onOpenDialog}>
          {t('runs.openDialog')}
        </Button>
      </div>
      <PlanText heading={t('plan.whole')} title={title} plan={plan.plan} />
    </>
  )
}
