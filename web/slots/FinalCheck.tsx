import { useId, useRef } from 'react'
import { useTranslation } from 'react-i18next'
import type { CheckResult, Run } from '../../host/contract.ts'
import { CheckReport } from '../components/checks/CheckReport.tsx'
import checksCss from '../components/checks/checks.module.css'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import shared from '../components/controls/shared.module.css'
import css from '../components/runs/runs.module.css'
import { Button } from '../dsh/primitives.tsx'
import { useCheck } from '../hooks/useCheck.ts'
import { CheckLogDownload } from './CheckLogDownload.tsx'

interface Props {
  /** The session that shows the run. */
  sessionId: string
  run: Run
  result: CheckResult
}

/** The checks that were run as one after the last phase, by the run itself or at Check again. */
export function FinalCheck({ sessionId, run, result }: Props) {
  const { t } = useTranslation()
  const id = useId()
  const holder = useRef<HTMLDivElement>(null)
  const { stop, busy, problem } = useCheck(sessionId, run.ref, run.count - 1)

  /** The button is about to go, and would take the focus with it. */
  function stopNow() {
    holder.current!.focus()
    stop()
  }

  return (
    <div ref={holder} role="group" aria-labelledby={id} tabIndex={-1} className={`${css.final} ${checksCss.holder}`}>
      <p id={id} className={shared.heading}>
        {t('check.final')}
      </p>
      <CheckReport
        result={result}
        lapse={run.verdict?.changed ? { label: t('check.changed'), tone: 'doubt' } : undefined}
        log={result.log && <CheckLogDownload key={result.log.id} run={run.ref} log={result.log} />}
        buttons={
          result.outcome === 'running' && (
            <Button size="sm" variant="outline" disabled={busy} onClick={stopNow}>
              {t('check.stop')}
            </Button>
          )
        }
      >
        {problem && <ProblemNotice problem={problem} />}
      </CheckReport>
    </div>
  )
}
