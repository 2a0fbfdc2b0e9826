import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { CompactionPreview, MethodInfo } from '../../host/contract.ts'
import { Notice } from '../components/controls/Notice.tsx'
import shared from '../components/controls/shared.module.css'
import css from './compaction.module.css'
import { useLocalized } from './useLocalized.ts'

/** A history can run to megabytes, so only what is open is drawn. */
function Disclosure({ summary, children }: { summary: ReactNode, children: ReactNode }) {
  const [open, setOpen] = useState(false)
  return (
    <details className={css.disclosure} open={open}>
      <summary onClick={event => { event.preventDefault(); setOpen(!open) }}>{summary}</summary>
      {open && children}
    </details>
  )
}

export function PreviewReport({ preview, methods }: { preview: CompactionPreview, methods: MethodInfo[] }) {
  const { t } = useTranslation()
  const localized = useLocalized()
  const { before, after, steps, belowMinimum } = preview
  const heading = (title: string, saved: number) => (
    <>
      <span className={css.grow}>{title}</span>
      <span className={shared.caption}>{t('compaction.preview.saved', { saved })}</span>
    </>
  )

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
        return (
          <div key={id} className={css.result}>
            {items.length === 0 ? <div className={css.plain}>{heading(name, saved)}</div> : (
              <Disclosure summary={heading(name, saved)}>
                {items.map(item => (
                  <Disclosure key={item.id} summary={heading(`${item.id} · ${item.tools.join(', ')}`, item.saved)}>
                    <div className={css.sides}>
                      {(['before', 'after'] as const).map(side => (
                        <label key={side} className={shared.caption}>
                          {t(`compaction.preview.${side}`)}
                          <textarea readOnly rows={10} className={shared.field} value={item[side]} />
                        </label>
                      ))}
                    </div>
                  </Disclosure>
                ))}
              </Disclosure>
            )}
            <meter className={css.bar} aria-label={t('compaction.preview.savedBy', { name })} max={Math.max(1, before)} value={saved} />
            {problem !== null && <Notice tone="warning">{t('compaction.steps.skipped', { name, problem })}</Notice>}
          </div>
        )
      })}
    </div>
  )
}
