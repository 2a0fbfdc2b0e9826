import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { DialogData } from '../../../host/contract.ts'
import { Button, ChevronRightIcon, Markdown } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import { ExportButtons } from './ExportButtons.tsx'
import { PlanChanges } from './PlanChanges.tsx'
import css from './PlanView.module.css'

/** The plan's title in one row, which expands to the whole plan or to what changed since the last draft. */
export function PlanView({ title, plan, previousPlan }: Pick<DialogData, 'title' | 'plan' | 'previousPlan'>) {
  const { t } = useTranslation()
  const [shown, setShown] = useState<'plan' | 'changes'>()
  const toggle = (view: typeof shown) => ({
    'aria-expanded': shown === view,
    onClick: () => setShown(shown === view ? undefined : view),
  })
  return (
    <div className={css.plan}>
      <div className={css.bar}>
        <button type="button" className={css.title} {...toggle('plan')}>
          <ChevronRightIcon className={css.chevron} />
          <span className={shared.ellipsis}>{t('plan.title', { title })}</span>
        </button>
        {previousPlan !== null && (
          <Button size="sm" className={css.changes} {...toggle('changes')}>{t('plan.changes')}</Button>
        )}
        <ExportButtons subject="plan" title={title} text={plan} />
      </div>
      {shown && (
        <section className={css.content} aria-label={t(shown === 'plan' ? 'plan.whole' : 'plan.changes')} tabIndex={0}>
          {shown === 'changes' && previousPlan !== null
            ? <PlanChanges before={previousPlan} after={plan} />
            : <Markdown text={plan} />}
        </section>
      )}
    </div>
  )
}
