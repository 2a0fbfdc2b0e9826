import { useTranslation } from 'react-i18next'
import { splitChecks } from '../../../host/contract.ts'
import type { Arrangement } from '../../plan/phasing.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { Verbatim } from '../controls/Verbatim.tsx'

/** Says what became of the choices that were made for an earlier text, or for a run without phases. */
export function CarriedChoices({ arranged }: { arranged: Arrangement }) {
  const { t } = useTranslation()
  const { division, typedCheck, checks } = arranged
  const { lost = [] } = division
  const last = splitChecks(checks.at(-1) ?? '')
  const isInForce = typedCheck !== undefined && splitChecks(typedCheck).every(command => last.includes(command))
  return (
    <>
      {lost.length > 0 && <Notice tone="warning">{t('phasing.lostChoices', { titles: lost.join(' · ') })}</Notice>}
      {isInForce && <p className={shared.caption}>{t('phasing.typedCheckLast')}</p>}
      {typedCheck !== undefined && !isInForce && (
        <Notice tone="warning">
          <p>{t('phasing.typedCheckUnused')}</p>
          <Verbatim text={typedCheck} />
        </Notice>
      )}
    </>
  )
}
