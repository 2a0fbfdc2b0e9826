import { useTranslation } from 'react-i18next'
import type { ChangedFile } from '../../../host/contract.ts'
import css from './changes.module.css'

interface Props {
  file: ChangedFile
  /** Says why the file needs a look. */
  remark?: string
  /** Opens its diff, if it has one. */
  onOpen?(path: string): void
}

/** A changed file: its name, what became of it, and its line counts. */
export function FileLine({ file: { path, from, status, binary, added, deleted, author }, remark, onOpen }: Props) {
  const { t } = useTranslation()
  const name = (
    <>
      {from !== undefined && (
        <>
          <bdi>{from}</bdi> →{' '}
        </>
      )}
      <bdi>{path}</bdi>
    </>
  )
  const kinds = [status && status !== 'modified' && t(`files.${status}`), binary && t('files.binary')].filter(Boolean)
  return (
    <div className={css.file}>
      <span className={css.named}>
        {status && onOpen ? (
          <button type="button" className={css.path} aria-haspopup="dialog" onClick={() => onOpen(path)}>
            {name}
          </button>
        ) : (
          <span className={css.path}>{name}</span>
        )}{' '}
        {remark && <span className={css.remark}>{remark} </span>}
        {author && <span className={css.author}>{t(`files.${author}`)} </span>}
      </span>
      {kinds.length > 0 && <span className={css.kind}>{kinds.join(' · ')} </span>}
      {added + deleted > 0 && (
        <span className={css.counts}>
          <span className={css.added}>+{added}</span> <span className={css.deleted}>−{deleted}</span>
        </span>
      )}
    </div>
  )
}
