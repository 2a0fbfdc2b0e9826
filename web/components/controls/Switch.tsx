import type { InputHTMLAttributes } from 'react'
import css from './Switch.module.css'

interface Props extends Omit<InputHTMLAttributes<HTMLInputElement>, 'onChange'> {
  checked: boolean
  onChange(checked: boolean): void
}

/** Name it with a `<label>` or `aria-label`. */
export function Switch({ onChange, ...props }: Props) {
  return (
    <input
      {...props}
      type="checkbox"
      role="switch"
      aria-checked={props.checked}
      className={css.switch}
      onChange={event => onChange(event.target.checked)}
    />
  )
}
