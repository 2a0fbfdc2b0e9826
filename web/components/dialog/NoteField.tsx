import { useId } from 'react'
import { useTranslation } from 'react-i18next'
import { countChars, LIMITS } from '../../../host/contract.ts'
import { type Note, noteFits } from '../../plan/notes.ts'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import css from './NoteField.module.css'

interface Props extends Pick<Note, 'writtenFor'> {
  /** A question to the planner is typed and kept as a note is. */
  question?: boolean
  value: string
  onChange(value: string): void
}

export function NoteField({ question, value, writtenFor, onChange }: Props) {
  const { t } = useTranslation()
  const id = useId()
  const fits = noteFits(value)
  return (
    <div className={shared.stack}>
      <label htmlFor={id}>{t(question ? 'runs.assessment.question' : 'note.label')}</label>
      <textarea
        id={id}
        className={`${shared.field} ${css.note}`}
        rows={2}
        placeholder={t(question ? 'runs.assessment.placeholder' : 'note.placeholder')}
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
        <ProblemNotice
          problem={{
            code: question ? 'question-too-long' : 'note-too-long',
            limit: LIMITS.noteChars,
            actual: countChars(value),
          }}
        />
      )}
    </div>
  )
}
