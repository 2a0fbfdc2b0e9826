import { type ComponentProps, useId } from 'react'
import { useTranslation } from 'react-i18next'
import { countChars, LIMITS } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import css from './phases.module.css'

interface Props extends Pick<ComponentProps<'textarea'>, 'autoFocus' | 'onKeyDown'> {
  name: string
  /** The name is written above it. */
  labelled?: boolean
  placeholder?: string
  value: string
  onChange(value: string): void
}

/** A shell command. It grows with its text, so that none of what will run is out of sight. */
export function CheckField({ name, labelled, placeholder, value, onChange, ...rest }: Props) {
  const { t } = useTranslation()
  const id = useId()
  return (
    <div className={css.check}>
      {labelled && <label htmlFor={id}>{name}</label>}
      <div className={css.growing} data-text={value}>
        <textarea
          {...rest}
          id={id}
          className={shared.field}
          rows={1}
          spellCheck={false}
          autoCapitalize="off"
          autoCorrect="off"
          aria-label={name}
          aria-invalid={countChars(value.trim()) > LIMITS.checkChars}
          placeholder={placeholder ?? t('phasing.noCheck')}
          value={value}
          onChange={event => onChange(event.target.value)}
        />
      </div>
    </div>
  )
}
