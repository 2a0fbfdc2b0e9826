import { type FormEvent, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import { readTokenLimit } from '../../plan/tokens.ts'
import shared from '../controls/shared.module.css'
import { TokenLimitField } from './TokenLimitField.tsx'

interface Props {
  limit: number | null
  /** The run has used so many tokens and waits for a higher limit, so setting one is the main action. */
  used?: number
  /** Null removes the limit. */
  onLimit(tokens: number | null): void
}

export function LimitForm({ limit, used, onLimit }: Props) {
  const { t } = useTranslation()
  const [draft, setDraft] = useState<{ typed: string; over: number | null }>()
  // Once the limit has changed, here or in another tab, the field shows the new one.
  if (draft && draft.over !== limit) setDraft(undefined)
  const typed = draft?.typed ?? limit?.toLocaleString('en') ?? ''
  const wanted = readTokenLimit(typed)
  const isTooLow = used !== undefined && typeof wanted === 'number' && wanted < used

  function submit(event: FormEvent) {
    event.preventDefault()
    if (wanted !== undefined) onLimit(wanted)
  }

  return (
    <form onSubmit={submit}>
      <TokenLimitField value={typed} onChange={text => setDraft({ typed: text, over: limit })}>
        <Button
          type="submit"
          size="sm"
          variant={used === undefined ? 'outline' : 'primary'}
          disabled={wanted === undefined || isTooLow}
        >
          {t(wanted === null && limit !== null ? 'tokens.limit.lift' : 'tokens.limit.set')}
        </Button>
      </TokenLimitField>
      {draft && isTooLow && <p className={shared.caption}>{t('tokens.limit.tooLow')}</p>}
    </form>
  )
}
