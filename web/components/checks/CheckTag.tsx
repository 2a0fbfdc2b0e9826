import type { Tag } from '../../plan/status.ts'
import css from './checks.module.css'

export function CheckTag({ label, tone }: Tag) {
  return (
    <span className={css.tag} data-tone={tone}>
      {label}
    </span>
  )
}
