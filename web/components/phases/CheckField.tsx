import { type ComponentProps, useId, useRef } from 'react'
import { useTranslation } from 'react-i18next'
import { countChars, type LeftOff, LIMITS, stillLeftOff, withLeftOff } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import { LeftOffList } from './LeftOffList.tsx'
import css from './phases.module.css'

interface Props extends Pick<ComponentProps<'textarea'>, 'autoFocus' | 'onKeyDown'> {
  name: string
  /** The name is written above it. */
  labelled?: boolean
  placeholder?: string
  value: string
  /** The plan's commands that were not filled in. Those that `value` lacks are listed below it. */
  leftOff?: LeftOff[]
  onChange(value: string): void
}

/** A shell command. It grows with its text, so that none of what will run is out of sight. */
export function CheckField({ name, labelled, placeholder, value, leftOff = [], onChange, ...rest }: Props) {
  const { t } = useTranslation()
  const [id, listId] = [useId(), useId()]
  const field = useRef<HTMLTextAreaElement>(null)
  const off = stillLeftOff(leftOff, value)

  /** The button goes with its command, and would take the focus with it. */
  function fillIn(entry: LeftOff) {
    field.current?.focus()
    onChange(withLeftOff(value, entry))
  }

  return (
    <div className={css.check}>
      {labelled && <label htmlFor={id}>{name}</label>}
      <div className={css.growing} data-text={value}>
        <textarea
          {...rest}
          ref={field}
          id={id}
          className={shared.field}
          rows={1}
          spellCheck={false}
          autoCapitalize="off"
          autoCorrect="off"
          aria-label={name}
          aria-invalid={countChars(value.trim()) > LIMITS.checkChars}
          aria-describedby={off.length > 0 ? listId : undefined}
          placeholder={off.length > 0 ? t('leftOff.all') : (placeholder ?? t('phasing.noCheck'))}
          value={value}
          onChange={event => onChange(event.target.value)}
        />
      </div>
      <LeftOffList id={listId} leftOff={off} onUse={fillIn} />
    </div>
  )
}
