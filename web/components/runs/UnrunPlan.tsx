import { useTranslation } from 'react-i18next'
import type { RunsPage } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { Callout } from './Callout.tsx'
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
      <Callout
        heading={sentence}
        mark={stuck ? 'warning' : undefined}
        actions={
          <Button variant="primary" aria-haspopup="dialog" onClick={onOpenDialog}>
            {t('runs.openDialog')}
          </Button>
        }
      />
      <PlanText heading={t('plan.whole')} title={title} plan={plan.plan} />
    </>
  )
}
