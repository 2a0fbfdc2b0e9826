import { useId, useSyncExternalStore } from 'react'
import type { Page, WebPort } from '../port.ts'
import css from './PanelPage.module.css'

/** DSH gives a sidebar panel the bare main column, with no heading and no scrolling. */
export function PanelPage({ label, Content, language }: Page & Pick<WebPort, 'language'>) {
  const headingId = useId()
  useSyncExternalStore(language.subscribe, language.getSnapshot)
  return (
    <section className={css.page} aria-labelledby={headingId}>
      <div className={css.column}>
        <h2 id={headingId} className={css.heading}>
          {label()}
        </h2>
        <Content />
      </div>
    </section>
  )
}
