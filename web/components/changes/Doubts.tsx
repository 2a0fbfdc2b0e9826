import { useTranslation } from 'react-i18next'
import type { Doubt } from '../../../host/contract.ts'
import { joinSentences } from '../../plan/sentences.ts'
import shared from '../controls/shared.module.css'

/** Why we cannot tell who changed some files. */
export function Doubts({ doubts }: { doubts: Doubt[] }) {
  const { t } = useTranslation()
  return <p className={shared.caption}>{joinSentences(doubts.map(doubt => t(`doubts.${doubt}`)))}</p>
}
