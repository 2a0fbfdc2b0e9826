import { useId, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import shared from '../controls/shared.module.css'

export function Section({ name, children }: { name: 'steps' | 'automatic' | 'preview', children: ReactNode }) {
  const { t } = useTranslation()
  const id = useId()
  return (
    <section aria-labelledby={id}>
      <h3 id={id} className={shared.heading}>{t(`compaction.${name}.title`)}</h3>
      <p className={shared.caption}>{t(`compaction.${name}.intro`)}</p>
      {children}
    </section>
  )
}
