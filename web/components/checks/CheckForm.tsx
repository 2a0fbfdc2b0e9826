import { useTranslation } from 'react-i18next'
import type { LeftOff } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import { CheckField } from '../phases/CheckField.tsx'

interface Props {
  command: string
  leftOff?: LeftOff[]
  /** The command will take the place of the phase's check. */
  replaces: boolean
  disabled: boolean
  onChange(command: string): void
  onRun(command: string): void
  onCancel(): void
}

/** Shows a command before it runs, and lets the user change it. */
export function CheckForm({ command, leftOff, replaces, disabled, onChange, onRun, onCancel }: Props) {
  const { t } = useTranslation()
  const canRun = !disabled && command.trim() !== ''
  return (
    <div className={shared.stack}>
      <CheckField
        name={t('check.command')}
        placeholder={t('check.command')}
        autoFocus
        value={command}
        leftOff={leftOff}
        onChange={onChange}
        onKeyDown={event => {
          if (event.nativeEvent.isComposing) return
          if (event.key === 'Escape') onCancel()
          if (event.key !== 'Enter' || event.shiftKey) return
          event.preventDefault()
          if (canRun) onRun(command)
        }}
      />
      <p className={shared.caption}>
        {t('check.where')} {replaces && t('check.replaces')} {t('phasing.newLine')} {t('phasing.dividerHint')}
      </p>
      <div className={shared.row}>
        <Button size="sm" variant="primary" disabled={!canRun} onClick={() => onRun(command)}>
          {t('check.run')}
        </Button>
        <Button size="sm" onClick={onCancel}>
          {t('common.cancel')}
        </Button>
      </div>
    </div>
  )
}
