import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { type CheckResult, hasFailed, type Trial } from '../../../host/contract.ts'
import { CheckIcon, Spinner, WarningIcon } from '../../dsh/primitives.tsx'
import type { Trials } from '../../hooks/useTrials.ts'
import { CheckOutput } from '../checks/CheckOutput.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import css from './TrialResults.module.css'

/** With more commands than these, their outputs would push the list apart. */
const MOST_UNFOLDED = 2

interface Props {
  trials: Pick<Trials, 'commands' | 'running' | 'problem'>
  /** Offers the whole of what a command printed. */
  logOf?(trial: Trial): ReactNode
}

function findingOf({ outcome, noTests }: CheckResult) {
  return outcome === 'passed' && noTests ? 'noTests' : outcome
}

function causeOf({ outcome, exitCode }: CheckResult) {
  if (outcome === 'passed' || outcome === 'running' || outcome === 'stopped') return undefined
  return outcome === 'failed' && exitCode === null ? 'killed' : outcome
}

const ICONS: Record<string, ReactNode> = {
  running: <Spinner />,
  passed: <CheckIcon size={14} />,
  untried: <span />,
  stopped: <span />,
}

/** What each command did when it was tried. */
export function TrialResults({ trials: { commands, running, problem }, logOf }: Props) {
  const { t } = useTranslation()
  const isShown = running !== undefined || commands.some(({ trial }) => trial)

  function row({ command, trial }: Trials['commands'][number]) {
    const result = trial?.result
    const finding = result ? findingOf(result) : command === running ? 'running' : 'untried'
    const cause = result && causeOf(result)
    return (
      <li key={command} data-finding={finding}>
        <div className={css.line} aria-live="polite" aria-atomic>
          <span className={css.finding}>
            {ICONS[finding] ?? <WarningIcon size={14} />}
            {t(`trial.findings.${finding}`)}
          </span>
          <code>{command}</code>
          {cause && (
            <span className={shared.caption}>
              {t(`check.causes.${cause}`, { exitCode: result.exitCode, seconds: Math.round(result.ms / 1000) })}
            </span>
          )}
        </div>
        {trial && finding !== 'passed' && (
          <CheckOutput
            result={trial.result}
            folded={commands.length > MOST_UNFOLDED}
            log={trial.result.cut && logOf?.(trial)}
          />
        )}
      </li>
    )
  }

  return (
    <>
      {problem && <ProblemNotice problem={problem} />}
      {isShown && (
        <div className={css.results}>
          <ul className={shared.list} aria-label={t('trial.results')}>
            {commands.map(row)}
          </ul>
          {commands.some(({ trial }) => hasFailed(trial?.result)) && (
            <p className={shared.caption}>{t('trial.told')}</p>
          )}
        </div>
      )}
    </>
  )
}
