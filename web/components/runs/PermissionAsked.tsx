import { useTranslation } from 'react-i18next'
import type { Asked } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import { Verbatim } from '../controls/Verbatim.tsx'
import css from './runs.module.css'

/** What a permission is asked for, and why. Only DSH's own card grants it. */
export function PermissionAsked({ tool, reason, subject }: Omit<Extract<Asked, { kind: 'permission' }>, 'kind'>) {
  const { t } = useTranslation()
  const label = t('runs.asked.tool', { tool })
  return (
    <>
      {reason && <Verbatim text={reason} />}
      <div className={css.words} role="group" aria-label={label} tabIndex={0}>
        <p className={shared.caption} aria-hidden>
          {label}
        </p>
        {subject && <Verbatim text={subject} />}
      </div>
    </>
  )
}
