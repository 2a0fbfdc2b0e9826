import { useId, type ReactNode } from 'react'
import shared from '../controls/shared.module.css'
import css from './runs.module.css'

/** A titled part of the Plan tab. */
export function Part({ title, actions, children }: { title: string; actions?: ReactNode; children: ReactNode }) {
  const id = useId()
  return (
    <section className={css.part} aria-labelledby={id}>
      <div className={shared.row}>
        <h3 id={id} className={css.partTitle}>
          {title}
        </h3>
        {actions}
      </div>
      {children}
    </section>
  )
}
