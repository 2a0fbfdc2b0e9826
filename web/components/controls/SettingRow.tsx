import { useId, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import css from './SettingRow.module.css'
import shared from './shared.module.css'

interface Props {
  label: string
  description?: string
  /** For a dialog, where rows have no rule between them. */
  dense?: boolean
  /** Give it only while the value differs from the default. */
  onReset?: () => void
  /** Draws the control, with the attributes that tie it to the label and the description. */
  children(control: { 'id': string; 'aria-describedby': string }): ReactNode
}

export function SettingRow({ label, description, dense, onReset, children }: Props) {
  const { t } = useTranslation()
  const id = useId()
  const reset = () => {
    onReset?.()
    // The button is about to disappear, and would take the focus with it.
    document.getElementById(id)?.focus()
  }
  return (
    <div className={css.row} data-dense={dense}>
      <div className={css.text}>
        <label id={`${id}label`} htmlFor={id}>
          {label}
        </label>
        <div id={`${id}description`} className={shared.caption}>
          {description}
        </div>
      </div>
      {onReset && (
        <Button size="sm" aria-describedby={`${id}label`} onClick={reset}>
          {t('common.reset')}
        </Button>
      )}
      {children({ id, 'aria-describedby': `${id}description` })}
    </div>
  )
}
