import { type FormEvent, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { type Run, sumUsage } from '../../../host/contract.ts'
import { Button, Disclosure } from '../../dsh/primitives.tsx'
import type { Problem } from '../../failure.ts'
import { readTokenLimit, tokensInBrief, totalOf } from '../../plan/tokens.ts'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import { Part } from '../runs/Part.tsx'
import { TokenLimitField } from './TokenLimitField.tsx'
import { TokenTable } from './TokenTable.tsx'

interface Props {
  run: Run
  /** Why the limit was not changed. */
  problem?: Problem
  /** Null removes the limit. */
  onLimit(tokens: number | null): void
}

function LimitForm({ run, onLimit }: Props) {
  const { t } = useTranslation()
  const { limit } = run.usage
  const [draft, setDraft] = useState<{ typed: string; over: number | null }>()
  // Once the limit has changed, here or in another tab, the field shows the new one.
  if (draft && draft.over !== limit) setDraft(undefined)
  const typed = draft?.typed ?? limit?.toLocaleString('en') ?? ''
  const wanted = readTokenLimit(typed)

  function submit(event: FormEvent) {
    event.preventDefault()
    if (wanted !== undefined) onLimit(wanted)
  }

  return (
    <form onSubmit={submit}>
      <TokenLimitField value={typed} onChange={text => setDraft({ typed: text, over: limit })}>
        <Button type="submit" size="sm" variant="outline" disabled={wanted === undefined}>
          {t(wanted === null && limit !== null ? 'tokens.limit.lift' : 'tokens.limit.set')}
        </Button>
      </TokenLimitField>
    </form>
  )
}

/** The Plan tab's part on what a run has used, what could not be counted, and its limit. */
export function RunTokens({ run, problem, onLimit }: Props) {
  const { t } = useTranslation()
  const [open, setOpen] = useState(false)
  const { attempts, limit } = run.usage
  const { unreported } = sumUsage(attempts)
  const unseen = new Set(attempts.flatMap(attempt => attempt.unseen ?? []))
  const takesLimit = run.can.end && (run.automatic !== 'off' || limit !== null)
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
      {takesLimit && <LimitForm run={run} onLimit={onLimit} />}
      {problem && <ProblemNotice problem={problem} />}
    </Part>
  )
}
