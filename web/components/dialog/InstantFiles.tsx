import { useTranslation } from 'react-i18next'
import type { InstantFiles as Files } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'

/** Which of the plan's files the executor still has after Instant. */
export function InstantFiles(files: Files) {
  const { t, i18n } = useTranslation()
  const list = new Intl.ListFormat(i18n.resolvedLanguage, { style: 'narrow' })
  return (['hidden', 'kept'] as const)
    .filter(fate => files[fate].length > 0)
    .map(fate => (
      <p key={fate} className={shared.caption}>
        {t(`instantFiles.${fate}`, { files: list.format(files[fate]) })}
      </p>
    ))
}
