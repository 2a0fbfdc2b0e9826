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

/** A shell goes on past a line that fails, unless the line is tied to the next or the script says otherwise. */
function hasLooseLines(command: string) {
  const lines = command.trim().split(/\s*\n\s*/)
  const isTied = (line: string, index: number) => /(?:&&|[\\|(])$|^#/.test(line) || lines[index + 1]!.startsWith(')')
  return !/^\s*set -\w*e/m.test(command) && !lines.slice(0, -1).every(isTied)
}

/** A shell command. It grows with its text, so that none of what will run is out of sight. */
export function CheckField({ name, labelled, placeholder, value, onChange, ...rest }: Props) {
  const { t } = useTranslation()
  const id = useId()
  const loose = hasLooseLines(value)
  return (
    <div className={css.check}>
      {labelled && <label htmlFor={`${id}field`}>{name}</label>}
      <div className={css.growing} data-text={value}>
        <textarea
          {...rest}
          id={`${id}field`}
          className={shared.field}
          rows={1}
          spellCheck={false}
          autoCapitalize="off"
          autoCorrect="off"
          aria-label={name}
          aria-invalid={countChars(value.trim()) > LIMITS.checkChars}
          aria-describedby={loose ? id : undefined}
          placeholder={placeholder ?? t('phasing.noCheck')}
          value={value}
          onChange={event => onChange(event.target.value)}
        />
      </div>
      {loose && (
        <p id={id} className={shared.caption}>
          {t('phasing.looseLines')}
        </p>
      )}
    </div>
  )
}
