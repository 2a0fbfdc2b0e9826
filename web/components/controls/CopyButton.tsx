import { useEffect, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { Button, CheckIcon, CopyIcon, writeClipboard } from '../../dsh/primitives.tsx'
import shared from './shared.module.css'

const FEEDBACK_MS = 2000

export function CopyButton({ label, text }: { label: string; text: string }) {
  const { t } = useTranslation()
  const [outcome, setOutcome] = useState<'copied' | 'copyFailed'>()
  useEffect(() => {
    if (outcome !== 'copied') return
    const timer = setTimeout(() => setOutcome(undefined), FEEDBACK_MS)
    return () => clearTimeout(timer)
  }, [outcome])
  return (
    <>
      <span role="status" className={shared.caption}>
        {outcome && t(`common.${outcome}`)}
      </span>
      <Button
        size="sm"
        aria-label={label}
        title={label}
        icon={outcome === 'copied' ? <CheckIcon /> : <CopyIcon />}
        onClick={async () => setOutcome((await writeClipboard(text)) ? 'copied' : 'copyFailed')}
      />
    </>
  )
}
