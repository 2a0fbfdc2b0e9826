import type { SelectHTMLAttributes } from 'react'
import { ChevronDownIcon } from '../../dsh/primitives.tsx'
import css from './Select.module.css'

interface Props<Value> extends Omit<SelectHTMLAttributes<HTMLSelectElement>, 'value' | 'onChange'> {
  value: Value
  options: readonly { value: Value; label: string; disabled?: boolean }[]
  onChange(value: Value): void
}

/** A native select drawn as DSH's selector pill. Name it with a `<label>` or `aria-label`. */
export function Select<Value extends string>({ options, onChange, ...props }: Props<Value>) {
  return (
    <span className={css.pill}>
      <select {...props} onChange={event => onChange(event.target.value as Value)}>
        {options.map(({ value, label, disabled }) => (
          <option key={value} value={value} disabled={disabled}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDownIcon className={css.chevron} />
    </span>
  )
}
