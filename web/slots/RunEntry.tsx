import { useTranslation } from 'react-i18next'
import type { Run, SessionRun } from '../../host/contract.ts'
import { ProblemToast } from '../components/controls/ProblemToast.tsx'
import shared from '../components/controls/shared.module.css'
import { RunChip } from '../components/runs/RunChip.tsx'
import { Button, LinkIcon, Spinner } from '../dsh/primitives.tsx'
import { showTab } from '../dsh/tabs.tsx'
import { useNextStart } from '../hooks/useNextStart.ts'
import { useRuns, useWatch } from '../hooks/useRuns.ts'
import { useSteering } from '../hooks/useSteering.ts'
import { useChatLink, usePlanTabShown } from '../hooks/useTabs.ts'
import { ownRun } from '../plan/runs.ts'
import { Beside } from './Beside.tsx'

/** A run in the session's header: its state, and with phases the way to the one that is next or under way. */
export function RunEntry({ sessionId, status }: { sessionId: string; status: SessionRun }) {
  const { t } = useTranslation()
  const tabShown = usePlanTabShown(sessionId)
  useWatch(sessionId, tabShown ? undefined : status.cursor)
  const leadsOn = !tabShown && status.phased && status.state !== 'done' && status.state !== 'ended'
  const page = useRuns(sessionId, leadsOn).data
  const run = leadsOn && page && ownRun(page)
  return (
    <>
      <RunChip run={status} onShowTab={() => showTab(t('runs.tab'))} />
      {status.branch && <span className={shared.caption}>{t('runs.branch')}</span>}
      {run && <WayOn sessionId={sessionId} run={run} />}
    </>
  )
}

function WayOn({ sessionId, run }: { sessionId: string; run: Run }) {
  const { t } = useTranslation()
  const link = useChatLink(sessionId)
  const steering = useSteering(sessionId, run, started => link.follow(started!))
  const starting = steering.underWay !== undefined
  const offered = useNextStart(run)
  const next = run.state === 'waiting' && offered
  const executor = run.phases[run.position]?.sessionId
  const failed = steering.problem ? steering : link
  const chip = { size: 'sm', className: shared.fitting } as const
  return (
    <>
      {next && <Beside brief sessionId={sessionId} run={run.ref} />}
      {next && (
        <Button
          {...chip}
          variant="primary"
          title={t('model.runsOn', { model: next.model })}
          icon={starting ? <Spinner /> : undefined}
          disabled={starting}
          onClick={() => steering.act({ kind: 'start', request: { slot: next.slot } })}
        >
          {t('runs.start.next.confirm')}
        </Button>
      )}
      {executor && executor !== sessionId && (
        <Button {...chip} variant="outline" icon={<LinkIcon />} onClick={() => link.follow(executor)}>
          {t('standing.open')}
        </Button>
      )}
      {failed.problem && <ProblemToast problem={failed.problem} onDone={failed.reset} />}
    </>
  )
}
