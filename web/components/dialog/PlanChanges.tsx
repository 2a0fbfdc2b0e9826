import { useMemo } from 'react'
import { useTranslation } from 'react-i18next'
import { changesBetween } from '../../plan/changes.ts'
import shared from '../controls/shared.module.css'
import css from './PlanChanges.module.css'

export function PlanChanges({ before, after }: { before: string; after: string }) {
  const { t } = useTranslation()
  const passages = useMemo(() => changesBetween(before, after), [before, after])
  if (passages.length === 0) return <p className={shared.caption}>{t('plan.noChanges')}</p>
  return passages.map((passage, index) => {
    if (passage.kind === 'skipped') {
      return <p key={index} className={`${shared.caption} ${css.passage}`}>{t('plan.skipped', passage)}</p>
    }
    const Mark = passage.kind === 'added' ? 'ins' : 'del'
    return (
      <p key={index} className={`${shared.verbatim} ${css.passage}`} data-change={passage.kind}>
        {passage.spans.map(({ text, changed }, at) => (changed ? <Mark key={at}>{text}</Mark> : text))}
      </p>
    )
  })
}
