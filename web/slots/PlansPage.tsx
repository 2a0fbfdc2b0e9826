import { useMutation, useQuery } from '@tanstack/react-query'
import { useSyncExternalStore } from 'react'
import { useTranslation } from 'react-i18next'
import type { ListedRun, PlansPage as Listing } from '../../host/contract.ts'
import { Loading } from '../components/controls/Loading.tsx'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { ProblemToast } from '../components/controls/ProblemToast.tsx'
import { CountedIcon } from '../components/plans/CountedIcon.tsx'
import { NotifySwitch } from '../components/plans/NotifySwitch.tsx'
import css from '../components/plans/plans.module.css'
import { RunList } from '../components/plans/RunList.tsx'
import { problemOf } from '../failure.ts'
import { PLANS_KEY, whilePassShown } from '../hooks/queries.ts'
import { useCall } from '../hooks/useCall.ts'
import { useHost } from '../hooks/useHost.ts'
import { useCatchUp, useCountNeedingUser } from '../hooks/useNews.ts'
import { isUnreachable } from '../hooks/useRuns.ts'
import { useStarts } from '../hooks/useStarts.ts'
import { showRun } from '../hooks/useTabs.ts'
import { consent } from '../news/consent.ts'
import { runId } from '../plan/runs.ts'

export const PlansIcon = ({ size }: { size?: number }) => <CountedIcon size={size} count={useCountNeedingUser()} />

/** The runs of every workspace. */
export function PlansPage() {
  const { t } = useTranslation()
  const call = useCall()
  const host = useHost()
  const query = useQuery({
    queryKey: PLANS_KEY,
    queryFn: () => call('plans', {}),
    gcTime: 0,
    ...whilePassShown<Listing>(({ runs }) => runs.some(({ verdict }) => verdict?.isGreen)),
  })
  const page = query.data
  const cutOff = useCatchUp(page?.cursor, { type: 'any-run-changed' }) || isUnreachable(query.error)
  const link = useMutation({ mutationFn: (run: ListedRun) => showRun(host, run) })
  const asking = useMutation({ mutationFn: consent.set })
  const starts = useStarts()
  const resuming = useMutation({
    // The waiting phase may have a note in this browser, and only the whole run tells which phase that is.
    async mutationFn({ ref }: ListedRun) {
      const run = (await call('runs', { sessionId: ref.sessionId })).runs.find(one => runId(one.ref) === runId(ref))
      return run?.canResume ? starts.resume(run) : null
    },
    scope: { id: 'resume' },
    onSettled: () => query.refetch(),
  })
  const failed = [link, resuming].find(({ error }) => error) ?? asking
  return (
    <div className={css.page}>
      <NotifySwitch consent={useSyncExternalStore(consent.subscribe, consent.getSnapshot)} onChange={asking.mutate} />
      {page && cutOff ? (
        <Notice tone="warning">{t('runs.cutOff')}</Notice>
      ) : (
        (!page || query.error) && <Loading query={query} />
      )}
      {page?.storage && <ProblemNotice problem={page.storage} tone="warning" title={t('plans.incomplete')} />}
      {page && <RunList runs={page.runs} onOpen={link.mutate} onResume={resuming.mutate} />}
      {failed.error && <ProblemToast problem={problemOf(failed.error)} onDone={failed.reset} />}
    </div>
  )
}
