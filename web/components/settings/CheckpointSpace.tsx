import { type MouseEvent, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import { formatBytes } from '../../plan/bytes.ts'
import { SettingRow } from '../controls/SettingRow.tsx'

interface Props {
  /** Undefined until it is known. */
  bytes: number | undefined
  clearing: boolean
  onClear(): void
}

export function CheckpointSpace({ bytes, clearing, onClear }: Props) {
  const { t, i18n } = useTranslation()
  const [asked, setAsked] = useState(false)
  const used = bytes === undefined ? '' : t('settings.space.used', { size: formatBytes(bytes, i18n.language) })
  const action = t(asked ? 'settings.space.confirm' : 'settings.space.clear')
  // One button for both steps, so that the focus stays. Leaving it takes the question back.
  const click = ({ detail }: MouseEvent) => {
    // A double click is no answer.
    if (detail > 1) return
    if (asked) onClear()
    setAsked(!asked && !clearing && Boolean(bytes))
  }
  return (
    <SettingRow label={t('settings.space.label')} description={asked ? t('settings.space.warning') : used}>
      {control => (
        <Button
          {...control}
          size="sm"
          variant={asked ? 'primary' : 'outline'}
          aria-label={asked ? action : t('settings.space.clearName')}
          aria-disabled={clearing || !bytes}
          onClick={click}
          onBlur={() => setAsked(false)}
        >
          {action}
        </Button>
      )}
    </SettingRow>
  )
}
