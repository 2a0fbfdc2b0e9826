import { useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run } from '../../host/contract.ts'
import { CheckForm } from '../components/checks/CheckForm.tsx'
import { CheckLine } from '../components/checks/CheckLine.tsx'
import css from '../components/checks/checks.module.css'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import shared from '../components/controls/shared.module.css'
import { Button, EditIcon } from '../dsh/primitives.tsx'
import { useCheck, usePlansCheck } from '../hooks/useCheck.ts'
import { useNextStart } from '../hooks/useNextStart.ts'
import { isAhead } from '../plan/runs.ts'
import { CheckLogDownload } from './CheckLogDownload.tsx'

interface Props {
  /** The session that shows the run. */
  sessionId: string
  run: Run
  position: number
}

/** A phase's check on its row. A command runs only once it is on screen. */
export function PhaseCheck({ sessionId, run, position }: Props) {
  const { t } = useTranslation()
  const { offer, leftOff, start, stop, busy, isAsking, problem } = useCheck(sessionId, run.ref, position)
  const [offered, setOffered] = useState<string>()
  const holder = useRef<HTMLDivElement>(null)
  const next = useNextStart(run)
  const stored = run.phases[position]!
  // The user may have typed another check for the phase that waits to start.
  const isNext = next?.slot.position === position && stored.state === 'waiting'
  const phase = isNext ? { ...stored, check: next.check.trim() ? next.check : null } : stored
  const { check, lastCheck } = phase
  const command = lastCheck?.command ?? check
  const isRunning = lastCheck?.outcome === 'running'
  const canRun = run.can.check && phase.sessionId !== null
  const plansCheck = usePlansCheck(run, position, command === null && !isAhead(phase))
  const pauses = phase.pauseAfter && run.state !== 'ended' && run.phases[position + 1]?.state === 'waiting'

  /** The form and the buttons come and go, and would take the focus with them. */
  function closeForm() {
    holder.current?.focus()
    setOffered(undefined)
  }

  const buttons = isRunning ? (
    <Button size="sm" variant="outline" disabled={busy} onClick={stopNow}>
      {t('check.stop')}
    </Button>
  ) : (
    canRun &&
    offered === undefined && (
      <>
        <Button
          size="sm"
          variant="outline"
          disabled={busy || isAsking}
          onClick={() => (command === null ? offer(setOffered) : runNow(command))}
        >
          {t('check.run')}
        </Button>
        {command !== null && (
          <Button
            size="sm"
            aria-label={t('check.edit')}
            title={t('check.edit')}
            icon={<EditIcon size={14} />}
            onClick={() => edit(command)}
          />
        )}
      </>
    )
  )

  function edit(shown: string) {
    setOffered(shown)
    offer()
  }

  const log = lastCheck?.log && <CheckLogDownload key={lastCheck.log.id} run={run.ref} log={lastCheck.log} />

  function stopNow() {
    holder.current?.focus()
    stop()
  }

  function runNow(shown: string) {
    holder.current?.focus()
    start(shown, () => setOffered(undefined))
  }

  return (
    <div ref={holder} tabIndex={-1} className={css.holder}>
      {(command !== null || !isAhead(phase)) && (
        <CheckLine phase={phase} ended={run.state === 'ended'} buttons={buttons} log={log}>
          {plansCheck && offered === undefined && (
            <p className={shared.caption}>
              {t('check.leftOff')} <code className={css.command}>{plansCheck}</code>
            </p>
          )}
          {offered !== undefined && (
            <CheckForm
              offered={offered}
              leftOff={leftOff}
              replaces={check !== null}
              disabled={busy || !canRun}
              onRun={runNow}
              onCancel={closeForm}
            />
          )}
          {problem && <ProblemNotice problem={problem} />}
        </CheckLine>
      )}
      {pauses && <p className={shared.caption}>{t('check.pauses')}</p>}
    </div>
  )
}
