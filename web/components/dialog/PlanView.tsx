import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { DialogData } from '../../../host/contract.ts'
import { Button, Disclosure, Markdown } from '../../dsh/primitives.tsx'
import { ExportButtons } from './ExportButtons.tsx'
import { PlanChanges } from './PlanChanges.tsx'
import css from './PlanView.module.css'

/** The plan's title in one row, which expands to the whole plan or to what changed since the last draft. */
export function PlanView({ title, plan, previousPlan }: Pick<DialogData, 'title' | 'plan' | 'previousPlan'>) {
  const { t } = useTranslation()
  const [shown, setShown] = useState<'plan' | 'changes'>()
  const toggle = (view: typeof shown) => () => setShown(shown === view ? undefined : view)
  return (
    <div className={css.plan}>
      <div className={css.bar}>
        <Disclosure className={css.title} title={t('plan.title', { title })} open={shown === 'plan'} onToggle={toggle('plan')} />
        {previousPlan !== null && (
          <Button size="sm" aria-expanded={shown === 'changes'} onClick={toggle('changes')}>{t('plan.changes')}</Button>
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
