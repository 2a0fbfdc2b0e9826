import { memo, useId } from 'react'
import { useTranslation } from 'react-i18next'
import type { ListedRun } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { folderOf } from '../../plan/listed-runs.ts'
import { explanationOf, markOf, summaryOf, verdictOf } from '../../plan/status.ts'
import { tokensInBrief } from '../../plan/tokens.ts'
import { CheckTag } from '../checks/CheckTag.tsx'
import shared from '../controls/shared.module.css'
import { Elapsed } from '../runs/Elapsed.tsx'
import { StateMark } from '../runs/StateMark.tsx'
import css from './plans.module.css'

const DAY_AND_TIME = { month: 'short', day: 'numeric', hour: 'numeric', minute: 'numeric' }

interface Props {
  run: ListedRun
  onOpen(run: ListedRun): void
  onResume(run: ListedRun): void
}

/** One run on the Plans page. The whole row leads to its Plan tab. */
export const RunRow = memo(function RunRow({ run, onOpen, onResume }: Props) {
  const { t } = useTranslation()
  const { ref, phased, inPlan, activeAt, startedAt, worked, tokens } = run
  const titleId = useId()
  const why = explanationOf(t, run)
  const verdict = verdictOf(t, run)
  const place = [
    folderOf(run),
    ref.number > 0 && t('runs.number', { number: ref.number + 1 }),
    phased && t('plans.progress', { done: inPlan.done, count: inPlan.count }),
    inPlan.leftOut > 0 && t('plans.leftOut', { number: inPlan.leftOut }),
    activeAt !== null && t('plans.activeAt', { time: new Date(activeAt), formatParams: { time: DAY_AND_TIME } }),
  ]
  return (
    <li>
      <button type="button" className={css.row} onClick={() => onOpen(run)}>
        <StateMark mark={markOf(run)} />
        <span id={titleId} className={css.title}>
          {run.title}
        </span>{' '}
        <span className={css.state}>{summaryOf(t, run)}</span>{' '}
        <span className={`${shared.caption} ${css.place}`} title={run.project}>
          {place.filter(Boolean).join(' · ')}
        </span>{' '}
        <span className={`${shared.caption} ${css.used}`}>
          {startedAt !== null && (
            <>
              <Elapsed startedAt={startedAt} worked={worked} /> ·{' '}
            </>
          )}
          {tokensInBrief(t, tokens)}
        </span>{' '}
        {verdict && (
          <span className={`${shared.caption} ${css.why}`}>
            <CheckTag label={verdict} tone={run.verdict?.isGreen ? 'passed' : 'doubt'} />{' '}
          </span>
        )}
        {why && <span className={`${shared.caption} ${css.why}`}>{why}</span>}
      </button>
      {run.canResume && (
        <div className={css.action}>
          <Button size="sm" variant="primary" aria-describedby={titleId} onClick={() => onResume(run)}>
            {t('runs.resume')}
          </Button>
        </div>
      )}
    </li>
  )
})
