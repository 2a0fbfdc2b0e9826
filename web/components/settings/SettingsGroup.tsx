import type { ReactNode } from 'react'
import shared from '../controls/shared.module.css'
import css from './SettingsGroup.module.css'

interface Props {
  title: string
  actions?: ReactNode
  children: ReactNode
}

export function SettingsGroup({ title, actions, children }: Props) {
  return (
    <section className={css.group}>
      <div className={shared.row}>
        <h3 className={`${shared.heading} ${shared.grow}`}>{title}</h3>
        {actions}
      </div>
      {children}
    </section>
  )
}
