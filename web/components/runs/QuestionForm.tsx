import { type FormEvent, useId } from 'react'
import { useTranslation } from 'react-i18next'
import type { Answer, Question } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import { Verbatim } from '../controls/Verbatim.tsx'
import css from './runs.module.css'

interface Props {
  questions: Question[]
  /** One for each question. Absent until the user has begun. */
  answers?: Answer[]
  busy: boolean
  onChange(answers: Answer[]): void
  onAnswer(answers: Answer[]): void
}

function Field({ question, answer, onChange }: { question: Question; answer: Answer; onChange(answer: Answer): void }) {
  const { t } = useTranslation()
  const id = useId()
  const { options, multiSelect } = question
  const { selected, custom = '' } = answer
  const ownLabel = t(options.length > 0 ? 'runs.asked.ownAnswer' : 'runs.asked.answer')

  function choose(label: string, isChosen: boolean) {
    const others = multiSelect ? selected.filter(other => other !== label) : []
    onChange({ ...answer, selected: isChosen ? [...others, label] : others })
  }

  return (
    <div role="group" aria-labelledby={id} className={shared.stack}>
      <Verbatim id={id} text={question.question} />
      {options.map(({ label, description }, index) => (
        <label key={index} className={`${shared.choice} ${css.option}`}>
          <input
            type={multiSelect ? 'checkbox' : 'radio'}
            name={id}
            checked={selected.includes(label)}
            onChange={event => choose(label, event.target.checked)}
          />
          <span>
            {label} <span className={shared.caption}>{description}</span>
          </span>
        </label>
      ))}
      <textarea
        className={`${shared.field} ${css.answer}`}
        rows={options.length > 0 ? 1 : 2}
        aria-label={ownLabel}
        placeholder={ownLabel}
        value={custom}
        // Of a single choice, the user's own words take the place of the option, as on DSH's card.
        onChange={event => onChange({ ...answer, selected: multiSelect ? selected : [], custom: event.target.value })}
      />
    </div>
  )
}

/** The questions of an executor, to be answered without leaving the tab. */
export function QuestionForm({ questions, answers: begun, busy, onChange, onAnswer }: Props) {
  const { t } = useTranslation()
  const answers = begun ?? questions.map(({ id }): Answer => ({ id, selected: [] }))
  const isComplete = answers.every(({ selected, custom }) => selected.length > 0 || custom?.trim())

  function submit(event: FormEvent) {
    event.preventDefault()
    onAnswer(answers)
  }

  return (
    <form className={shared.stack} onSubmit={submit}>
      {questions.map((question, index) => (
        <Field
          key={index}
          question={question}
          answer={answers[index]!}
          onChange={changed => onChange(answers.map((answer, at) => (at === index ? changed : answer)))}
        />
      ))}
      <div>
        <Button type="submit" variant="primary" disabled={busy || !isComplete}>
          {t('runs.asked.send')}
        </Button>
      </div>
    </form>
  )
}
