import type { Ref } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run } from '../../../host/contract.ts'
import { Button, LinkIcon } from '../../dsh/primitives.tsx'
import { markOf, summaryOf, wordPhase } from '../../plan/status.ts'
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
          <StateMark mark={markOf(run)} />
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
          {run.phases.map((phase, index) => (
            <span key={index} data-mark={wordPhase(t, phase, run.state === 'ended').mark} />
          ))}
        </div>
      )}
    </div>
  )
}
