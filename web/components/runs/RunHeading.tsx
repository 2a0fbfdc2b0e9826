import type { Ref } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run } from '../../../host/contract.ts'
import { Button, LinkIcon } from '../../dsh/primitives.tsx'
import { summaryOf } from '../../plan/runs.ts'
import shared from '../controls/shared.module.css'
import css from './runs.module.css'
import { StateMark } from './StateMark.tsx'

interface Props {
  run: Run
  /** The title takes the focus from a button that has done its job and gone. */
  titleRef?: Ref<HTMLHeadingElement>
  /** Absent in the planner. */
  onOpenPlanner?: () => void
}

export function RunHeading({ run, titleRef, onOpenPlanner }: Props) {
  const { t } = useTranslation()
  return (
    <div className={shared.stack}>
      <h2 ref={titleRef} className={css.title} tabIndex={-1}>
        {run.title}
      </h2>
      <div className={shared.row}>
        <span role="status" className={`${css.state} ${css.fill}`}>
          <StateMark state={run.state} />
          {summaryOf(t, run)}
        </span>
        {onOpenPlanner && (
          <Button size="sm" icon={<LinkIcon />} onClick={onOpenPlanner}>
            {t('runs.planner')}
          </Button>
        )}
      </div>
      {run.phased && (
        <div className={css.track}>
          {run.phases.map(({ state }, index) => (
            <span key={index} data-state={run.state === 'ended' && state === 'needs-you' ? 'waiting' : state} />
          ))}
        </div>
      )}
    </div>
  )
}
