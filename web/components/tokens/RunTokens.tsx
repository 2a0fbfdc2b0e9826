import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import { isPastLimit, type Run, sumUsage } from '../../../host/contract.ts'
import { Disclosure } from '../../dsh/primitives.tsx'
import type { Problem } from '../../failure.ts'
import { tokensInBrief, totalOf } from '../../plan/tokens.ts'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import { Part } from '../runs/Part.tsx'
import { LimitForm } from './LimitForm.tsx'
import { TokenTable } from './TokenTable.tsx'

interface Props {
  run: Run
  /** Why the limit was not changed. */
  problem?: Problem
  /** Null removes the limit. */
  onLimit(tokens: number | null): void
}

/** The Plan tab's part on what a run has used, what could not be counted, and its limit. */
export function RunTokens({ run, problem, onLimit }: Props) {
  const { t } = useTranslation()
  const [open, setOpen] = useState(false)
  const { attempts, limit } = run.usage
  const { unreported } = sumUsage(attempts)
  const unseen = new Set(attempts.flatMap(attempt => attempt.unseen ?? []))
  const barsStart = run.state === 'done' && isPastLimit(run.usage)
  const isLimited = limit === null ? run.can.end && run.automatic !== 'off' : run.can.end || run.state === 'done'
  const takesLimit = isLimited && run.reason !== 'token-limit'
  return (
    <Part title={t('tokens.title')}>
      <Disclosure title={tokensInBrief(t, totalOf(attempts))} open={open} onToggle={() => setOpen(!open)}>
        <TokenTable run={run} />
        <p className={shared.caption}>{t('tokens.source')}</p>
      </Disclosure>
      {unreported > 0 && <p className={shared.caption}>{t('tokens.unreported', { count: unreported })}</p>}
      {[...unseen].map(what => (
        <p key={what} className={shared.caption}>
          {t(`tokens.unseen.${what}`)}
        </p>
      ))}
      {barsStart && <p className={shared.caption}>{t('tokens.limit.barsStart')}</p>}
      {takesLimit && <LimitForm limit={limit} onLimit={onLimit} />}
      {problem && <ProblemNotice problem={problem} />}
    </Part>
  )
}
