import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { ChangePage } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { problemOf } from '../../failure.ts'
import { Notice } from '../controls/Notice.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import css from './compaction.module.css'

interface Props {
  /** Undefined while they load, and null if the session has moved on. */
  texts?: ChangePage | null
  error: Error | null
  page: number
  onPage(page: number): void
}

/** What a step would hide, beside what would stand in for it. */
export function ChangeTexts({ texts, error, page, onPage }: Props): ReactNode {
  const { t } = useTranslation()
  if (error) return <ProblemNotice problem={problemOf(error)} />
  if (texts === null) return <Notice>{t('compaction.preview.gone')}</Notice>
  if (!texts) return <output className={shared.caption}>{t('common.loading')}</output>
  const { pages } = texts
  return (
    <>
      <div className={css.sides}>
        {(['before', 'after'] as const).map(side => (
          <label key={side} className={shared.caption}>
            {t(`compaction.preview.${side}`)}
            <textarea readOnly rows={10} className={shared.field} value={texts[side]} />
          </label>
        ))}
      </div>
      {pages > 1 && (
        <div className={shared.row}>
          <Button size="sm" aria-disabled={page === 1} onClick={() => page > 1 && onPage(page - 1)}>
            {t('compaction.preview.previousPage')}
          </Button>
          <output className={shared.caption}>{t('compaction.preview.page', { page, pages })}</output>
          <Button size="sm" aria-disabled={page === pages} onClick={() => page < pages && onPage(page + 1)}>
            {t('compaction.preview.nextPage')}
          </Button>
        </div>
      )}
    </>
  )
}
