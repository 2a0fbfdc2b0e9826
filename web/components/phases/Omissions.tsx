import { useTranslation } from 'react-i18next'
import type { PhaseOffer } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'

/** Signs that the plan holds work which is in none of its phases. */
export function Omissions({ gaps = [], strayBoxes }: Pick<PhaseOffer, 'gaps' | 'strayBoxes'>) {
  const { t } = useTranslation()
  return (
    <>
      {gaps.length > 0 && <Notice tone="warning">{t('phasing.gaps', { numbers: gaps })}</Notice>}
      {strayBoxes && <Notice tone="warning">{t('phasing.strayBoxes', { ...strayBoxes })}</Notice>}
    </>
  )
}
