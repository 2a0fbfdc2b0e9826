import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import css from './changes.module.css'

interface Props<File> {
  title: string
  /** Without one the title is only for screen readers, and fewer files show at first. */
  heading?: 'h3' | 'h4'
  files: File[]
  /** All of them need a look, so none is held back, and a long list scrolls. */
  whole?: boolean
  /** Without it, a file is its name. */
  children?(file: File): ReactNode
}

const AT_FIRST = { plain: 3, titled: 10 }

export function FileList<File extends { path: string; author?: string }>({
  title,
  heading: Heading,
  files,
  whole,
  children,
}: Props<File>) {
  const { t } = useTranslation()
  const [all, setAll] = useState(false)
  // A file that somebody else may have changed needs a look, so it comes first and is never held back.
  const marked = files.filter(({ author }) => author)
  const ordered = [...marked, ...files.filter(({ author }) => !author)]
  const atFirst = whole ? Infinity : Math.max(marked.length, AT_FIRST[Heading ? 'titled' : 'plain'])
  return (
    <div>
      {Heading && (
        <>
          <Heading className={css.title}>{title}</Heading>
          <span className={shared.caption}>{t('files.count', { count: files.length })}</span>
        </>
      )}
      <ul
        className={whole ? `${shared.list} ${css.scrolling}` : shared.list}
        aria-label={title}
        tabIndex={whole ? 0 : undefined}
      >
        {ordered.slice(0, all ? undefined : atFirst).map(file => (
          <li key={file.path}>
            {children?.(file) ?? (
              <div className={css.file}>
                <bdi className={css.path}>{file.path}</bdi>
              </div>
            )}
          </li>
        ))}
      </ul>
      {files.length > atFirst && (
        <div className={css.buttons}>
          <Button size="sm" aria-expanded={all} onClick={() => setAll(!all)}>
            {all ? t('runs.showFewer') : t('runs.showAll', { total: files.length })}
          </Button>
        </div>
      )}
    </div>
  )
}
