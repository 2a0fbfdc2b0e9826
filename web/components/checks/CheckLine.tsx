import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { hasFailed, type Phase } from '../../../host/contract.ts'
import { isAhead } from '../../plan/runs.ts'
import { lapseOf } from '../../plan/status.ts'
import { CheckReport } from './CheckReport.tsx'

interface Props {
  phase: Phase
  /** Its run was ended, so no report is awaited. */
  ended?: boolean
  buttons?: ReactNode
  /** Offers the whole of what it printed. */
  log?: ReactNode
  children?: ReactNode
}

/** A phase's check, and how it came to stand as it does. */
export function CheckLine({ phase, ended, ...parts }: Props) {
  const { t } = useTranslation()
  const { lastCheck, check, marked, refusals, state, finding } = phase
  const isPassed = lastCheck?.outcome === 'passed'
  return (
    <CheckReport
      {...parts}
      result={lastCheck}
      command={check}
      isDue={check !== null && !ended && isAhead(phase)}
      lapse={lapseOf(t, phase)}
      remarks={[
        hasFailed(lastCheck) && state === 'running' && refusals > 0 && t('check.mending'),
        isPassed && refusals > 0 && t('check.passedLater', { number: refusals + 1 }),
        marked && check !== null && !isPassed && t('check.overridden'),
        !isPassed && lastCheck?.outcome !== 'running' && finding === 'passed' && t('check.since.passed'),
      ]}
    />
  )
}
