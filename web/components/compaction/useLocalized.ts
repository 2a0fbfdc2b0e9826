import { useTranslation } from 'react-i18next'
import type { Localized } from '../../../host/contract.ts'

/** Methods bring their own copy, since other plugins add them. */
export function useLocalized(): (text: Localized) => string {
  const { i18n } = useTranslation()
  return text => (i18n.resolvedLanguage === 'zh' && text.zh) || text.en
}
