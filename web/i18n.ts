import { createInstance } from 'i18next'
import adviceEn from '../locale/advice/en.json'
import approveEn from '../locale/approve/en.json'
import changesEn from '../locale/changes/en.json'
import checkpointsEn from '../locale/checkpoints/en.json'
import checksEn from '../locale/checks/en.json'
import commitsEn from '../locale/commits/en.json'
import diffEn from '../locale/diff/en.json'
import editsEn from '../locale/edits/en.json'
import en from '../locale/en.json'
import panelEn from '../locale/panel/en.json'
import phasesEn from '../locale/phases/en.json'
import plansEn from '../locale/plans/en.json'
import revisionEn from '../locale/revision/en.json'
import runsEn from '../locale/runs/en.json'
import adviceZh from '../locale/advice/zh.json'
import approveZh from '../locale/approve/zh.json'
import changesZh from '../locale/changes/zh.json'
import checkpointsZh from '../locale/checkpoints/zh.json'
import checksZh from '../locale/checks/zh.json'
import commitsZh from '../locale/commits/zh.json'
import diffZh from '../locale/diff/zh.json'
import editsZh from '../locale/edits/zh.json'
import zh from '../locale/zh.json'
import panelZh from '../locale/panel/zh.json'
import phasesZh from '../locale/phases/zh.json'
import plansZh from '../locale/plans/zh.json'
import revisionZh from '../locale/revision/zh.json'
import runsZh from '../locale/runs/zh.json'

const ENGLISH = [
  en,
  phasesEn,
  revisionEn,
  runsEn,
  editsEn,
  checksEn,
  checkpointsEn,
  changesEn,
  commitsEn,
  diffEn,
  plansEn,
  panelEn,
  adviceEn,
  approveEn,
] as const
// English defines the keys, so one that Chinese lacks fails the type check.
const CHINESE: typeof ENGLISH = [
  zh,
  phasesZh,
  revisionZh,
  runsZh,
  editsZh,
  checksZh,
  checkpointsZh,
  changesZh,
  commitsZh,
  diffZh,
  plansZh,
  panelZh,
  adviceZh,
  approveZh,
]

declare module 'i18next' {
  interface CustomTypeOptions {
    resources: {
      translation: typeof en &
        typeof phasesEn &
        typeof revisionEn &
        typeof runsEn &
        typeof editsEn &
        typeof checksEn &
        typeof checkpointsEn &
        typeof approveEn &
        typeof changesEn &
        typeof commitsEn &
        typeof diffEn &
        typeof plansEn &
        typeof panelEn &
        typeof adviceEn
    }
  }
}

/** Takes a DSH language tag. Every kind of Chinese gets `zh`, and any other language English. */
export function createI18n(language: string) {
  const i18n = createInstance()
  void i18n.init({ fallbackLng: 'en', resources: {}, initAsync: false, interpolation: { escapeValue: false } })
  // The merge is deep, so an area can add to a group that another file began, such as `errors`.
  for (const words of ENGLISH) i18n.addResourceBundle('en', 'translation', words, true)
  for (const words of CHINESE) i18n.addResourceBundle('zh', 'translation', words, true)
  void i18n.changeLanguage(language)
  return i18n
}
