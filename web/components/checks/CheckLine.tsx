import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { type CheckResult, hasFailed, type Phase } from '../../../host/contract.ts'
import { isAhead } from '../../plan/runs.ts'
import shared from '../controls/shared.module.css'
import { Verbatim } from '../controls/Verbatim.tsx'
import css from './checks.module.css'

interface Props {
  phase: Phase
  /** Its run was ended, so no report is awaited. */
  ended?: boolean
  buttons?: ReactNode
  children?: ReactNode
}

function verdictOf(phase: Phase, ended: boolean | undefined) {
  const { lastCheck, check } = phase
  if (hasFailed(lastCheck)) return 'failed'
  if (lastCheck?.outcome === 'passed' || lastCheck?.outcome === 'running') return lastCheck.outcome
  return check !== null && !ended && isAhead(phase) ? 'due' : 'none'
}

function causeOf({ outcome, exitCode }: CheckResult) {
  if (outcome === 'passed' || outcome === 'running') return undefined
  return outcome === 'failed' && exitCode === null ? 'killed' : outcome
}

/** What a phase's check said, with its command and output. */
export function CheckLine({ phase, ended, buttons, children }: Props) {
  const { t } = useTranslation()
  const { lastCheck, check, marked, refusals, state } = phase
  const verdict = verdictOf(phase, ended)
  const cause = lastCheck && causeOf(lastCheck)
  const outputLabel = t(lastCheck?.cut ? 'check.outputEnd' : 'check.output')
  return (
    <div className={css.check}>
      <div className={css.line}>
        <span className={css.verdict} data-verdict={verdict} aria-live="polite">
          {t(`check.verdicts.${verdict}`)}
        </span>
        <code className={css.command}>{lastCheck?.command ?? check}</code>
        <span className={css.buttons}>{buttons}</span>
      </div>
      {children}
      {cause && (
        <p className={shared.caption}>
          {t(`check.causes.${cause}`, { exitCode: lastCheck.exitCode, seconds: Math.round(lastCheck.ms / 1000) })}
        </p>
      )}
      {verdict === 'failed' && state === 'running' && refusals > 0 && (
        <p className={shared.caption}>{t('check.mending')}</p>
      )}
      {verdict === 'passed' && refusals > 0 && (
        <p className={shared.caption}>{t('check.passedLater', { number: refusals + 1 })}</p>
      )}
      {marked && check !== null && verdict !== 'passed' && <p className={shared.caption}>{t('check.overridden')}</p>}
      {lastCheck?.output && (
        <details key={lastCheck.at} className={css.output} open={verdict === 'failed'}>
          <summary className={shared.caption}>{outputLabel}</summary>
          <div className={css.printed} role="group" aria-label={outputLabel} tabIndex={0}>
            <Verbatim text={lastCheck.output} />
          </div>
        </details>
      )}
    </div>
  )
}
