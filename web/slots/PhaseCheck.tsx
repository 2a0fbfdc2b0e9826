import { useRef } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run } from '../../host/contract.ts'
import { CheckForm } from '../components/checks/CheckForm.tsx'
import { CheckLine } from '../components/checks/CheckLine.tsx'
import css from '../components/checks/checks.module.css'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import shared from '../components/controls/shared.module.css'
import { Button, EditIcon } from '../dsh/primitives.tsx'
import { useCheck, usePlansCheck } from '../hooks/useCheck.ts'
import { useKeptForm } from '../hooks/useKeptForm.ts'
import { useNextStart } from '../hooks/useNextStart.ts'
import { isAhead, runId } from '../plan/runs.ts'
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
  const holder = useRef<HTMLDivElement>(null)
  const next = useNextStart(run)
  const stored = run.phases[position]!
  // The user may go to the chat to copy a command.
  const [typed, setTyped] = useKeptForm<string>(`check/${runId(run.ref)}/${position}/${stored.sessionId}`)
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
    setTyped(undefined)
  }

  const buttons = isRunning ? (
    <Button size="sm" variant="outline" disabled={busy} onClick={stopNow}>
      {t('check.stop')}
    </Button>
  ) : (
    canRun &&
    typed === undefined && (
      <>
        <Button
          size="sm"
          variant="outline"
          disabled={busy || isAsking}
          onClick={() => (command === null ? offer(setTyped) : runNow(command))}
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
    setTyped(shown)
    offer()
  }

  const log = lastCheck?.log && <CheckLogDownload key={lastCheck.log.id} run={run.ref} log={lastCheck.log} />

  function stopNow() {
    holder.current?.focus()
    stop()
  }

  function runNow(shown: string) {
    holder.current?.focus()
    start(shown, () => setTyped(undefined))
  }

  return (
    <div ref={holder} tabIndex={-1} className={css.holder}>
      {(command !== null || !isAhead(phase)) && (
        <CheckLine phase={phase} ended={run.state === 'ended'} buttons={buttons} log={log}>
          {plansCheck && typed === undefined && (
            <p className={shared.caption}>
              {t('check.leftOff')} <code className={css.command}>{plansCheck}</code>
            </p>
          )}
          {typed !== undefined && (
            <CheckForm
              command={typed}
              onChange={setTyped}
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
