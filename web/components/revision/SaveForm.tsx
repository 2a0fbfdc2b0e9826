import { useId, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import type { Problem } from '../../failure.ts'
import { Notice } from '../controls/Notice.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'

interface Props {
  initialPath: string
  busy: boolean
  /** Where the plan was written. */
  saved?: string
  problem?: Problem
  /** The path is no longer the one that `saved` or `problem` is about. */
  onChange(): void
  onSave(path: string, overwrite: boolean): void
}

export function SaveForm({ initialPath, busy, saved, problem, onChange, onSave }: Props) {
  const { t } = useTranslation()
  const id = useId()
  const [path, setPath] = useState(initialPath)
  const exists = problem?.code === 'file-exists'
  const replace = (
    <Button type="button" size="sm" variant="outline" onClick={() => onSave(path, true)}>
      {t('save.replace')}
    </Button>
  )
  return (
    <form
      className={shared.stack}
      onSubmit={event => {
        event.preventDefault()
        if (!busy) onSave(path, false)
      }}
    >
      <div className={shared.row}>
        <label htmlFor={id}>{t('save.path')}</label>
        <input
          id={id}
          className={`${shared.field} ${shared.grow}`}
          value={path}
          spellCheck={false}
          autoFocus
          required
          onChange={event => {
            setPath(event.target.value)
            onChange()
          }}
        />
        <Button type="submit" size="sm" variant="outline">
          {t('save.submit')}
        </Button>
      </div>
      {problem && <ProblemNotice problem={problem} tone={exists ? 'warning' : 'error'} actions={exists && replace} />}
      {saved && <Notice>{t('save.done', { path: saved })}</Notice>}
    </form>
  )
}
