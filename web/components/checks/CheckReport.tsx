import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { type CheckResult, hasFailed, splitChecks } from '../../../host/contract.ts'
import type { Tag } from '../../plan/status.ts'
import shared from '../controls/shared.module.css'
import { CheckOutput } from './CheckOutput.tsx'
import css from './checks.module.css'
import { CheckTag } from './CheckTag.tsx'

interface Props {
  result: CheckResult | null
  /** The command that would run, if none has. */
  command?: string | null
  /** The check is still to run by itself. */
  isDue?: boolean
  /** This is said in place of a pass that no longer holds. */
  lapse?: Tag
  buttons?: ReactNode
  /** Offers the whole of what it printed. */
  log?: ReactNode
  /** These sentences follow the cause of a failure. */
  remarks?: (string | false)[]
  children?: ReactNode
}

function standingOf(result: CheckResult | null, isDue: boolean | undefined) {
  if (hasFailed(result)) return 'failed'
  if (result?.outcome === 'passed' || result?.outcome === 'running') return result.outcome
  return isDue ? 'due' : 'none'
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

/** What a check said, with its command and output. */
export function CheckReport({ result, command, isDue, lapse, buttons, log, remarks = [], children }: Props) {
  const { t } = useTranslation()
  const standing = standingOf(result, isDue)
  const cause = result && causeOf(result)
  const tones: Partial<Record<typeof standing, Tag['tone']>> = {
    passed: result?.noTests ? 'doubt' : 'passed',
    failed: 'failed',
    none: 'doubt',
  }
  const sentences = [
    cause && t(`check.causes.${cause}`, { exitCode: result.exitCode, seconds: Math.round(result.ms / 1000) }),
    ...remarks,
  ].filter(sentence => typeof sentence === 'string')
  return (
    <div className={css.check}>
      <div className={css.line}>
        <span className={css.tags} aria-live="polite">
          {lapse && standing === 'passed' ? (
            <CheckTag {...lapse} />
          ) : (
            <CheckTag label={t(`check.verdicts.${standing}`)} tone={tones[standing] ?? 'plain'} />
          )}
          {result?.noTests && <CheckTag label={t('check.noTests')} tone="doubt" />}
        </span>
        <code className={css.command}>
          {splitChecks(result?.command ?? command ?? '').map((separate, index) => (
            <span key={index} className={css.separate}>
              {separate}
            </span>
          ))}
        </code>
        <span className={css.buttons}>{buttons}</span>
      </div>
      {children}
      {result?.culprit && <Culprit {...result.culprit} />}
      {sentences.map(sentence => (
        <p key={sentence} className={shared.caption}>
          {sentence}
        </p>
      ))}
      {result && <CheckOutput key={result.at} result={result} log={log} />}
    </div>
  )
}
