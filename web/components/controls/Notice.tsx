import type { ReactNode } from 'react'
import { WarningIcon } from '../../dsh/primitives.tsx'
import css from './Notice.module.css'

interface Props {
  /** Errors are announced at once, the others politely. */
  tone?: 'info' | 'warning' | 'error'
  /** Buttons for the next step. */
  actions?: ReactNode
  children: ReactNode
}

export function Notice({ tone = 'info', actions, children }: Props) {
  return (
    <div className={css.notice} data-tone={tone} role={tone === 'error' ? 'alert' : 'status'}>
      {tone !== 'info' && <WarningIcon className={css.icon} />}
      <div className={css.text}>{children}</div>
      {actions && <div className={css.actions}>{actions}</div>}
    </div>
  )
}
