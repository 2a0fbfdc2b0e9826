import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run, RunsPage } from '../../host/contract.ts'
import { Loading } from '../components/controls/Loading.tsx'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { Select } from '../components/controls/Select.tsx'
import shared from '../components/controls/shared.module.css'
import { UnrunPlan } from '../components/runs/UnrunPlan.tsx'
import { Button } from '../dsh/primitives.tsx'
import { TabPage } from '../dsh/tabs.tsx'
import { useFlow } from '../hooks/useFlow.ts'
import { useRefresh } from '../hooks/useRefresh.ts'
import { isUnreachable, useRuns, useWatch } from '../hooks/useRuns.ts'
import { useAsPlanTab, useRunWhenWanted } from '../hooks/useTabs.ts'
import { canGoOn, ownRun, runId } from '../plan/runs.ts'
import { summaryOf } from '../plan/status.ts'
import { PinnedPlan } from './PinnedPlan.tsx'
import { RunView } from './RunView.tsx'
import { WorkspacePlans } from './WorkspacePlans.tsx'

const UNRUN = 'unrun'

const planOf = ({ ref }: Run) => runId({ ...ref, number: 0 })

export function PlanTab({ sessionId }: { sessionId: string }) {
  const { t } = useTranslation()
  const refresh = useRefresh()
  const query = useRuns(sessionId)
  const page = query.data
  const cutOff = useWatch(sessionId, page?.cursor) || (page && isUnreachable(query.error))
  useAsPlanTab(sessionId, page !== undefined)
  const tryAgain = (
    <Button size="sm" variant="outline" onClick={() => refresh({ type: 'run-changed', sessionId })}>
      {t('common.tryAgain')}
    </Button>
  )
  return (
    <TabPage label={t('runs.tab')}>
      {cutOff ? (
        <Notice tone="warning" actions={tryAgain}>
          {t('runs.cutOff')}
        </Notice>
      ) : (
        (!page || query.error) && <Loading query={query} />
      )}
      {page?.storage && <ProblemNotice problem={page.storage} tone="warning" />}
      {page && <Plans sessionId={sessionId} page={page} />}
      {page && <PinnedPlan sessionId={sessionId} />}
    </TabPage>
  )
}

/** The run on screen stays there when it finishes or is ended. Only a new one of this session takes its place. */
function useUsualRun(page: RunsPage, sessionId: string) {
  const { runs } = page
  const own = ownRun(page) ?? runs[0]
  const newest = runs[0] && runId(runs[0].ref)
  const [held, hold] = useState({ newest, shown: own && runId(own.ref) })
  if (held.newest !== newest) hold({ newest, shown: runs[0]?.ref.sessionId === sessionId ? newest : held.shown })
  return runs.find(({ ref }) => runId(ref) === held.shown) ?? own
}

/** One of the session's runs, or the plan that has not run yet. */
function Plans({ sessionId, page }: { sessionId: string; page: RunsPage }) {
  const { t } = useTranslation()
  const { plan, runs } = page
  const { open } = useFlow(sessionId)
  const [chosen, setChosen] = useState<string>()
  useRunWhenWanted(sessionId, setChosen)
  // A plan that the user has put aside does not hide what ran.
  const planFirst = plan && (chosen === UNRUN || plan.standing.state !== 'reopenable')
  const usual = useUsualRun(page, sessionId)
  const run = runs.find(({ ref }) => runId(ref) === chosen) ?? (planFirst ? undefined : usual)
  // Each plan counts its runs from 1, and two plans may have one title.
  const plans = [...new Set(runs.map(planOf).reverse())]
  const options = [
    ...(plan ? [{ value: UNRUN, label: `${t('runs.notRun')} · ${plan.title}` }] : []),
    ...runs.map(each => ({
      value: runId(each.ref),
      label: [
        ...(plans.length > 1 ? [t('runs.planNumber', { number: plans.indexOf(planOf(each)) + 1 })] : []),
        t('runs.number', { number: each.ref.number + 1 }),
        summaryOf(t, each),
        each.title,
      ].join(' · '),
    })),
  ]
  const unfinished = runs.find(other => other !== run && canGoOn(other))
  if (options.length === 0) {
    return (
      <>
        <ProblemNotice problem={{ code: 'no-plan' }} tone="info" />
        <WorkspacePlans sessionId={sessionId} />
      </>
    )
  }
  return (
    <>
      {options.length > 1 && (
        <div className={shared.row}>
          <Select
            aria-label={t('runs.choose')}
            value={run ? runId(run.ref) : UNRUN}
            options={options}
            onChange={setChosen}
          />
          <span className={shared.caption}>{t('runs.count', { count: runs.length })}</span>
        </div>
      )}
      {unfinished && (
        <Notice
          actions={
            <Button size="sm" variant="outline" onClick={() => setChosen(runId(unfinished.ref))}>
              {t('runs.showUnfinished')}
            </Button>
          }
        >
          {t('runs.unfinished', { title: unfinished.title, summary: summaryOf(t, unfinished) })}
        </Notice>
      )}
      {run ? (
        <RunView key={runId(run.ref)} sessionId={sessionId} run={run} onRanAgain={ref => setChosen(runId(ref))} />
      ) : (
        <UnrunPlan plan={plan!} onOpenDialog={open} />
      )}
    </>
  )
}
