import { useId } from 'react'
import { useTranslation } from 'react-i18next'
import { countChars, LIMITS } from '../../../host/contract.ts'
import type { Note } from '../../plan/notes.ts'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import css from './NoteField.module.css'

export function noteFits(note: string) {
  return countChars(note) <= LIMITS.noteChars
}

interface Props extends Pick<Note, 'writtenFor'> {
  value: string
  onChange(value: string): void
}

export function NoteField({ value, writtenFor, onChange }: Props) {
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
        aria-describedby={writtenFor ? `${id}origin` : undefined}
        value={value}
        onChange={event => onChange(event.target.value)}
      />
      {writtenFor && (
        <p id={`${id}origin`} className={shared.caption}>
          {writtenFor === 'unknown' ? t('note.forUnknownPlan') : t('note.forDraft', { number: writtenFor })}
        </p>
      )}
      {!fits && (
        <ProblemNotice problem={{ code: 'note-too-long', limit: LIMITS.noteChars, actual: countChars(value) }} />
      )}
    </div>
  )
}
