import { type ReactNode, useId } from 'react'
import { useTranslation } from 'react-i18next'
import { type LeftOff, splitChecks, stillLeftOff } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import { Switch } from '../controls/Switch.tsx'
import { CheckField } from './CheckField.tsx'
import css from './ResultCheck.module.css'

interface Props {
  checked: boolean
  check: string
  leftOff?: LeftOff[]
  /** It has the dialog's whole width, and so takes one row. */
  wide?: boolean
  /** Follows the field. */
  action?: ReactNode
  onChange(change: { checked: boolean; check?: string }): void
}

/** The check of a run without phases. */
export function ResultCheck({ checked, check, leftOff = [], wide, action, onChange }: Props) {
  const { t } = useTranslation()
  const hintId = useId()
  const count = splitChecks(check).length
  const off = stillLeftOff(leftOff, check).length
  // A plan's only check stays in view although it is left off.
  const isShown = checked || (count === 0 && off > 0)
  return (
    <div className={css.result} data-wide-row={wide}>
      <label className={css.toggle}>
        {t('phasing.checked')}
        <Switch
          checked={checked}
          aria-describedby={checked ? hintId : undefined}
          onChange={on => onChange({ checked: on })}
        />
      </label>
      {isShown && (
        <div className={css.command}>
          <CheckField
            name={t('phasing.planCheck')}
            placeholder={t('phasing.typeCheck')}
            value={check}
            leftOff={leftOff}
            onChange={typed => onChange({ checked: true, check: typed })}
          />
        </div>
      )}
      {checked && (
        <p id={hintId} className={`${shared.caption} ${css.hint}`}>
          {t('phasing.checkHint', { count: Math.max(count, 1) })}
          {off > 1 && ` ${t('leftOff.total', { total: off })}`}
        </p>
      )}
      {count > 0 && checked && <div className={css.action}>{action}</div>}
    </div>
  )
}
