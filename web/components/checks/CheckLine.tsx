import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { type CheckResult, hasFailed, type Phase } from '../../../host/contract.ts'
import { isAhead } from '../../plan/runs.ts'
import shared from '../controls/shared.module.css'
import { CheckOutput } from './CheckOutput.tsx'
import css from './checks.module.css'

interface Props {
  phase: Phase
  /** Its run was ended, so no report is awaited. */
  ended?: boolean
  buttons?: ReactNode
  /** Offers the whole of what it printed. */
  log?: ReactNode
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

function Culprit({ number, count, line, text }: NonNullable<CheckResult['culprit']>) {
  const { t } = useTranslation()
  const ofSeveral = line === undefined ? 'command' : 'lineOfCommand'
  return (
    <p className={shared.caption}>
      {t(`check.culprit.${count === 1 ? 'line' : ofSeveral}`, { number, total: count, line })}{' '}
      <code className={css.command}>{text}</code>
    </p>
  )
}

/** What a phase's check said, with its command and output. */
export function CheckLine({ phase, ended, buttons, log, children }: Props) {
  const { t } = useTranslation()
  const { lastCheck, check, marked, refusals, state } = phase
  const verdict = verdictOf(phase, ended)
  const cause = lastCheck && causeOf(lastCheck)
  return (
    <div className={css.check}>
      <div className={css.line}>
        <span className={css.verdict} data-verdict={lastCheck?.noTests ? 'doubt' : verdict} aria-live="polite">
          {t(`check.verdicts.${verdict}`)}
        </span>
        {lastCheck?.noTests && (
          <span className={css.verdict} data-verdict="doubt">
            {t('check.noTests')}
          </span>
        )}
        <code className={css.command}>{lastCheck?.command ?? check}</code>
        <span className={css.buttons}>{buttons}</span>
      </div>
      {children}
      {lastCheck?.culprit && <Culprit {...lastCheck.culprit} />}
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
      {lastCheck && <CheckOutput key={lastCheck.at} result={lastCheck} log={log} />}
    </div>
  )
}
