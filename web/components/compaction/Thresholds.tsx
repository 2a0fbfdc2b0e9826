import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { Disclosure } from '../../dsh/primitives.tsx'
import type { Threshold } from '../../plan/compaction-form.ts'
import shared from '../controls/shared.module.css'
import css from './compaction.module.css'

const [LINES_IN_VIEW, NAMES_IN_A_LINE] = [3, 3]

/** Where compaction will really start, which depends on the model. */
export function Thresholds({ thresholds }: { thresholds: Threshold[] }): ReactNode {
  const { t, i18n } = useTranslation()
  const [open, setOpen] = useState(false)
  const lines = thresholds.map(({ kind, models, percent, tokens }) => {
    const names =
      models.length > NAMES_IN_A_LINE
        ? t('compaction.threshold.several', { first: models[0], others: models.length - 1 })
        : new Intl.ListFormat(i18n.resolvedLanguage, { style: 'narrow' }).format(models)
    return (
      <p key={`${tokens} ${percent}`} className={shared.caption}>
        {t(`compaction.threshold.${kind}`, { models: names, percent, tokens })}
      </p>
    )
  })
  return (
    lines.length > 0 && (
      <div className={css.thresholds}>
        {lines.slice(0, LINES_IN_VIEW)}
        {lines.length > LINES_IN_VIEW && (
          <Disclosure title={t('compaction.threshold.others')} open={open} onToggle={() => setOpen(!open)}>
            {lines.slice(LINES_IN_VIEW)}
          </Disclosure>
        )}
      </div>
    )
  )
}
