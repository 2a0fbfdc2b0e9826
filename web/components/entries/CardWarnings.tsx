import { useTranslation } from 'react-i18next'
import type { Omitted } from '../../plan/left-behind.ts'
import { Notice } from '../controls/Notice.tsx'

interface Props {
  omitted: Omitted[]
  /** The path that `file` stands for. */
  changedCopy?: string | null
  summaryFailed?: boolean
}

/** What the user should know before they click DSH's own Approve. */
export function CardWarnings({ omitted, changedCopy, summaryFailed }: Props) {
  const { t, i18n } = useTranslation()
  if (omitted.length === 0 && !summaryFailed) return null
  const things = omitted.map(thing => t(`approve.things.${thing}`, { path: changedCopy }))
  const list = new Intl.ListFormat(i18n.resolvedLanguage)
  return (
    <Notice tone="warning">
      {summaryFailed && <p>{t('approve.summaryFailed')}</p>}
      {things.length > 0 && <p>{t('approve.without', { things: list.format(things) })}</p>}
    </Notice>
  )
}
