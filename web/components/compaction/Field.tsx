import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { FieldProblem } from '../../../host/contract.ts'
import { Input } from '../../dsh/primitives.tsx'
import { SettingRow } from '../controls/SettingRow.tsx'
import css from './compaction.module.css'

interface Props {
  label: string
  description?: string
  value: string
  placeholder?: string
  /** Text, rather than a number. */
  wide?: boolean
  problem: FieldProblem | undefined
  onChange(text: string): void
  /** Goes below the field, across the row. */
  children?: ReactNode
}

/** Keeps what was typed. The host reads it, and says what is wrong with it. */
export function Field({ label, description, wide, problem, onChange, children, ...input }: Props): ReactNode {
  const { t } = useTranslation()
  return (
    <SettingRow label={label} description={description}>
      {({ id, 'aria-describedby': described }) => (
        <>
          <Input
            {...input}
            id={id}
            className={wide ? css.wide : css.number}
            inputMode={wide ? 'text' : 'decimal'}
            autoComplete="off"
            spellCheck={false}
            aria-invalid={problem !== undefined}
            aria-describedby={problem ? `${id}problem ${described}` : described}
            onChange={event => onChange(event.target.value)}
          />
          {problem && (
            <p id={`${id}problem`} className={css.problem}>
              {t(`compaction.problem.${problem.rule}`, { limit: problem.limit })}
            </p>
          )}
          {children}
        </>
      )}
    </SettingRow>
  )
}
