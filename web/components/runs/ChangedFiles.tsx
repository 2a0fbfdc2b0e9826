import { useId, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { ChangedFile, FileLists } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import css from './runs.module.css'

const AT_FIRST = 10

function FileList({ title, files }: { title: string; files: (ChangedFile | { path: string })[] }) {
  const { t } = useTranslation()
  const id = useId()
  const [all, setAll] = useState(false)
  return (
    <div>
      <h4 id={id}>{title}</h4>
      <span className={shared.caption}>{t('runs.files.count', { count: files.length })}</span>
      <ul className={shared.list} aria-labelledby={id}>
        {files.slice(0, all ? undefined : AT_FIRST).map(file => (
          <li key={file.path}>
            <bdi>{file.path}</bdi>
            {'added' in file && (
              <>
                {' '}
                <span className={css.added}>+{file.added}</span> <span className={css.deleted}>−{file.deleted}</span>
              </>
            )}
          </li>
        ))}
      </ul>
      {files.length > AT_FIRST && (
        <Button size="sm" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? t('runs.showFewer') : t('runs.showAll', { total: files.length })}
        </Button>
      )}
    </div>
  )
}

/** The files that a run changed, against those that its plan names. */
export function ChangedFiles({ lists, running }: { lists: FileLists; running: boolean }) {
  const { t } = useTranslation()
  return (
    <>
      {lists.fileToolsOnly && <p className={shared.caption}>{t('runs.files.fileToolsOnly')}</p>}
      <div className={css.files}>
        <FileList title={t('runs.files.asPlanned')} files={lists.asPlanned} />
        <FileList title={t('runs.files.unplanned')} files={lists.unplanned} />
        <FileList title={t('runs.files.unchanged')} files={lists.unchanged.map(path => ({ path }))} />
      </div>
      {running && <p className={shared.caption}>{t('runs.files.soFar')}</p>}
      {lists.unlisted > 0 && <p className={shared.caption}>{t('runs.files.unlisted', { count: lists.unlisted })}</p>}
    </>
  )
}
