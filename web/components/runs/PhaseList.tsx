import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run, RunFiles } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { lastStarted, placedTitle } from '../../plan/runs.ts'
import { needsLook } from '../../plan/status.ts'
import shared from '../controls/shared.module.css'
import { PhaseRow } from './PhaseRow.tsx'
import css from './runs.module.css'

/** Of a longer run, only so many around the current one show at first. */
const AT_FIRST = 7

interface Props {
  /** The session that shows the list. */
  sessionId: string
  run: Run
  /** What each phase changed, once that has been read. */
  changes?: RunFiles['phases']
  onOpenSession(sessionId: string): void
  /** Goes on each phase's row. */
  children?(position: number): ReactNode
  actions?(position: number): ReactNode
}

export function PhaseList({ sessionId, run, changes, onOpenSession, children, actions }: Props) {
  const { t } = useTranslation()
  const [all, setAll] = useState(false)
  const { phases, phased } = run
  const doneBefore = run.doneBefore.map(index => run.skipped[index])
  const skipped = run.skipped.filter((_, index) => !run.doneBefore.includes(index))
  const first = all ? 0 : Math.max(0, Math.min(run.position - 2, phases.length - AT_FIRST))

  function startsOpen(position: number) {
    const phase = phases[position]!
    if (!phased || phase.state !== 'done' || needsLook(phase) || changes?.[position]?.vanished) return true
    // The user decides on the next phase by the report of the one before.
    return run.state === 'waiting' && phase === lastStarted(run)
  }

  return (
    <>
      <ol className={`${shared.list} ${css.box}`} start={first + 1}>
        {phases.slice(first, all ? undefined : first + AT_FIRST).map((phase, index) => (
          <PhaseRow
            key={first + index}
            name={phased ? placedTitle(run, phase) : t(`routes.${run.route}.title`)}
            phase={phase}
            usage={run.usage.attempts.filter(({ position }) => position === first + index)}
            here={sessionId !== run.ref.sessionId && phase.sessionId === sessionId}
            startsOpen={startsOpen(first + index)}
            ended={run.state === 'ended'}
            onOpenSession={onOpenSession}
            actions={actions?.(first + index)}
          >
            {children?.(first + index)}
          </PhaseRow>
        ))}
      </ol>
      {phases.length > AT_FIRST && (
        <div>
          <Button size="sm" variant="outline" aria-expanded={all} onClick={() => setAll(!all)}>
            {all ? t('runs.showFewer') : t('runs.showAll', { total: phases.length })}
          </Button>
        </div>
      )}
      {doneBefore.length > 0 && (
        <p className={shared.caption}>
          {t('runs.doneBefore')} {doneBefore.join(' · ')}
        </p>
      )}
      {skipped.length > 0 && (
        <p className={shared.caption}>
          {t('runs.skipped')} {skipped.join(' · ')}
        </p>
      )}
    </>
  )
}
