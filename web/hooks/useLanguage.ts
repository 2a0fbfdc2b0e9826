import { useTranslation } from 'react-i18next'
import type { Language } from '../../host/contract.ts'

export function useLanguage() {
  return useTranslation().i18n.resolvedLanguage as Language
}
