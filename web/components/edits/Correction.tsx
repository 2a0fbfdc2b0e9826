import { useTranslation } from 'react-i18next'
import type { StartPreview } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { PlanChanges } from '../revision/PlanChanges.tsx'
import css from './edits.module.css'

type Props = NonNullable<StartPreview['correction']> & { isUsed: boolean; onChange(isUsed: boolean): void }

/** A phase that is to run again has another text in the plan's file. */
export function Correction({ path, changes, isUsed, onChange }: Props) {
  const { t } = useTranslation()
  return (
    <Notice>
      <div className={shared.stack}>
        <p>{t('edits.file.correction', { path })}</p>
        <div className={css.changes} role="group" aria-label={t('edits.textChanges')} tabIndex={0}>
          <PlanChanges changes={changes} same="" />
        </div>
        <label className={shared.choice}>
          <input type="checkbox" checked={isUsed} onChange={event => onChange(event.target.checked)} />
          {t('edits.file.useCorrection')}
        </label>
      </div>
    </Notice>
  )
}
