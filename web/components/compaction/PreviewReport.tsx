import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { CompactionPreview, MethodInfo } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { Disclosure } from '../../dsh/primitives.tsx'
import css from './compaction.module.css'
import { useLocalized } from './useLocalized.ts'

interface RowProps {
  title: string
  saved: number
  bar?: ReactNode
  /** What opening the row shows. A history can run to megabytes, so only what is open is drawn. */
  children: ReactNode
}

function Row({ title, saved, bar, children }: RowProps) {
  const { t } = useTranslation()
  const [open, setOpen] = useState(false)
  const detail = <span className={`${shared.caption} ${css.saved}`}> {t('compaction.preview.saved', { saved })}</span>
  return (
    <div className={css.result}>
      <Disclosure title={title} detail={detail} open={open} onToggle={children ? () => setOpen(!open) : undefined} />
      {bar}
      {open && children}
    </div>
  )
}

export function PreviewReport({ preview, methods }: { preview: CompactionPreview, methods: MethodInfo[] }) {
  const { t } = useTranslation()
  const localized = useLocalized()
  const { before, after, steps, belowMinimum } = preview

  return (
    <div className={shared.stack}>
      <output className={shared.heading}>
        {after < before
          ? t('compaction.preview.total', { before, after, percent: Math.floor(100 * (before - after) / before) })
          : t('compaction.preview.nothing', { before })}
      </output>
      {belowMinimum && <Notice>{t('compaction.preview.belowMinimum')}</Notice>}
      {steps.map(({ id, saved, items, problem }) => {
        const name = localized(methods.find(method => method.id === id)?.name ?? { en: id })
        const label = t('compaction.preview.savedBy', { name })
        const bar = (
          <>
            <meter className={shared.meter} aria-label={label} max={Math.max(1, before)} value={saved} />
            {problem !== null && <Notice tone="warning">{t('compaction.steps.skipped', { name, problem })}</Notice>}
          </>
        )
        return (
          <Row key={id} title={name} saved={saved} bar={bar}>
            {items.length > 0 && items.map(item => (
              <Row key={item.id} title={`${item.id} · ${item.tools.join(', ')}`} saved={item.saved}>
                <div className={css.sides}>
                  {(['before', 'after'] as const).map(side => (
                    <label key={side} className={shared.caption}>
                      {t(`compaction.preview.${side}`)}
                      <textarea readOnly rows={10} className={shared.field} value={item[side]} />
                    </label>
                  ))}
                </div>
              </Row>
            ))}
          </Row>
        )
      })}
    </div>
  )
}
