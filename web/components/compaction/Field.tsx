import { useTranslation } from 'react-i18next'
import type { FieldProblem } from '../../../host/contract.ts'
import { SettingRow } from '../controls/SettingRow.tsx'
import shared from '../controls/shared.module.css'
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
}

/** Keeps what was typed. The host reads it, and says what is wrong with it. */
export function Field({ label, description, wide, problem, onChange, ...input }: Props) {
  const { t } = useTranslation()
  return (
    <SettingRow label={label} description={description}>
      {({ id, 'aria-describedby': described }) => (
        <>
          <input
            {...input}
            id={id}
            className={`${shared.field} ${wide ? css.wide : css.number}`}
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
        </>
      )}
    </SettingRow>
  )
}
