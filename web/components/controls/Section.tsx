import { useId, type ReactNode } from 'react'
import css from './Section.module.css'
import shared from './shared.module.css'

interface Props {
  title: string
  intro?: string
  actions?: ReactNode
  children: ReactNode
}

/** A titled part of a page. */
export function Section({ title, intro, actions, children }: Props) {
  const id = useId()
  return (
    <section className={css.section} aria-labelledby={id}>
      <div className={shared.row}>
        <h3 id={id} className={`${shared.heading} ${shared.grow}`}>
          {title}
        </h3>
        {actions}
      </div>
      {intro && <p className={shared.caption}>{intro}</p>}
      {children}
    </section>
  )
}
