import { useId } from 'react'
import { useTranslation } from 'react-i18next'
import type { ProposedCommit } from '../../../host/contract.ts'
import { FileLine } from '../changes/FileLine.tsx'
import { FileList } from '../changes/FileList.tsx'
import shared from '../controls/shared.module.css'
import css from './commits.module.css'

interface Props extends ProposedCommit {
  /** The number of its phase, unless it is the only commit. */
  number?: string
  onChange(message: string): void
}

const ROWS = { least: 3, most: 10 }

/** One commit that is to be made: its message, and the files that it holds. */
export function CommitField({ number, message, files, onChange }: Props) {
  const { t } = useTranslation()
  const id = useId()
  return (
    <div className={css.commit}>
      <label htmlFor={id} className={shared.caption}>
        {number === undefined ? t('commits.message') : t('commits.messageOf', { number })}
      </label>
      <textarea
        id={id}
        className={`${shared.field} ${css.message}`}
        rows={Math.min(Math.max(message.split('\n').length, ROWS.least), ROWS.most)}
        aria-invalid={message.trim() === ''}
        value={message}
        onChange={event => onChange(event.target.value)}
      />
      <FileList title={number === undefined ? t('commits.files') : t('commits.filesOf', { number })} files={files}>
        {({ path, status, shared }) => (
          <FileLine file={{ path, status, added: 0, deleted: 0 }} remark={shared && t('commits.shared')} />
        )}
      </FileList>
    </div>
  )
}
