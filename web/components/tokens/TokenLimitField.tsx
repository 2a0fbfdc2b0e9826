import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { Input } from '../../dsh/primitives.tsx'
import { readTokenLimit } from '../../plan/tokens.ts'
import { SettingRow } from '../controls/SettingRow.tsx'
import shared from '../controls/shared.module.css'
import css from './tokens.module.css'

interface Props {
  /** As typed. */
  value: string
  onChange(typed: string): void
  /** Follows the field. */
  children?: ReactNode
}

export function TokenLimitField({ value, onChange, children }: Props) {
  const { t } = useTranslation()
  const invalid = readTokenLimit(value) === undefined
  return (
    <div className={css.field}>
      <SettingRow dense label={t('tokens.limit.label')} description={t('tokens.limit.hint')}>
        {control => (
          <>
            <Input
              {...control}
              className={css.limit}
              autoComplete="off"
              spellCheck={false}
              placeholder={t('tokens.limit.placeholder')}
              aria-invalid={invalid}
              value={value}
              onChange={event => onChange(event.target.value)}
            />
            {children}
          </>
        )}
      </SettingRow>
      <p role="status" className={shared.caption}>
        {invalid && <span className={css.problem}>{t('tokens.limit.invalid')}</span>}
      </p>
    </div>
  )
}
