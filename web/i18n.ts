import { createInstance } from 'i18next'
import en from '../locale/en.json'
import zh from '../locale/zh.json'

type Copy = typeof en

declare module 'i18next' {
  interface CustomTypeOptions {
    resources: { translation: Copy }
  }
}

// English defines the keys, so one that Chinese lacks fails the type check.
const COPY: Record<'en' | 'zh', Copy> = { en, zh }

/** Takes a DSH language tag. Every kind of Chinese gets `zh`, and any other language English. */
export function createI18n(language: string) {
  const i18n = createInstance()
  void i18n.init({
    lng: language,
    fallbackLng: 'en',
    resources: { en: { translation: COPY.en }, zh: { translation: COPY.zh } },
    initAsync: false,
    interpolation: { escapeValue: false },
  })
  return i18n
}
