import { type FormEvent, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import { readTokenLimit } from '../../plan/tokens.ts'
import { TokenLimitField } from './TokenLimitField.tsx'

interface Props {
  limit: number | null
  /** The run waits for a higher limit, so setting one is the main action. */
  isMain?: boolean
  /** Null removes the limit. */
  onLimit(tokens: number | null): void
}

export function LimitForm({ limit, isMain, onLimit }: Props) {
  const { t } = useTranslation()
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
        <Button type="submit" size="sm" variant={isMain ? 'primary' : 'outline'} disabled={wanted === undefined}>
          {t(wanted === null && limit !== null ? 'tokens.limit.lift' : 'tokens.limit.set')}
        </Button>
      </TokenLimitField>
    </form>
  )
}
