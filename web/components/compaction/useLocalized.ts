import { useTranslation } from 'react-i18next'
import type { Localized } from '../../../host/contract.ts'

/** Methods bring their own copy, since other plugins add them. */
export function useLocalized() {
  const { i18n } = useTranslation()
  return (text: Localized) => (i18n.resolvedLanguage === 'zh' && text.zh) || text.en
}
