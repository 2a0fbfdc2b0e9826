import { useId } from 'react'
import { useTranslation } from 'react-i18next'
import { countChars, LIMITS } from '../../../host/contract.ts'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import css from './NoteField.module.css'

export function noteFits(note: string) {
  return countChars(note) <= LIMITS.noteChars
}

export function NoteField({ value, onChange }: { value: string; onChange(value: string): void }) {
  const { t } = useTranslation()
  const id = useId()
  const fits = noteFits(value)
  return (
    <div className={shared.stack}>
      <label htmlFor={id}>{t('note.label')}</label>
      <textarea
        id={id}
        className={`${shared.field} ${css.note}`}
        rows={2}
        placeholder={t('note.placeholder')}
        aria-invalid={!fits}
        value={value}
        onChange={event => onChange(event.target.value)}
      />
      {!fits && <ProblemNotice problem={{ code: 'note-too-long', limit: LIMITS.noteChars, actual: countChars(value) }} />}
    </div>
  )
}
