import { useTranslation } from 'react-i18next'
import type { UndoFile, UndoPreview } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import css from './changes.module.css'
import { FileList } from './FileList.tsx'
import { NoCheckpoints } from './NoCheckpoints.tsx'

interface Props {
  preview: UndoPreview
  /** The files that would be left alone, and that the user gives up. */
  overwrite: string[]
  onOverwrite(paths: string[]): void
}

const LISTS = ['only-copy', 'changed', 'blocked', 'restore', 'delete'] as const

/** What an undo does to each file, and what it cannot take back. */
export function UndoFiles({ preview, overwrite, onOverwrite }: Props) {
  const { files, directory, submodules, interrupted, vanished, gap } = preview
  const { t } = useTranslation()
  const lists = LISTS.map(name => ({
    name,
    files: files.filter(({ conflict, action }) => (conflict ?? action) === name),
  }))

  const choice = ({ path, action }: UndoFile) => (
    <div className={css.file}>
      <bdi className={css.path}>{path}</bdi>
      <label className={`${shared.choice} ${css.kind}`}>
        <input
          type="checkbox"
          aria-label={`${t(`undo.anyway.${action}`)}: ${path}`}
          checked={overwrite.includes(path)}
          onChange={({ target }) =>
            onOverwrite(target.checked ? [...overwrite, path] : overwrite.filter(other => other !== path))
          }
        />
        {t(`undo.anyway.${action}`)}
      </label>
    </div>
  )

  return (
    <>
      {gap && (
        <Notice tone="warning">
          <NoCheckpoints gap={gap} partial />
        </Notice>
      )}
      {files.some(({ conflict }) => conflict === 'only-copy') && <Notice tone="warning">{t('undo.onlyCopy')}</Notice>}
      <div className={css.lists}>
        <p className={shared.caption}>{t(files.length > 0 ? 'undo.directory' : 'undo.noFiles', { directory })}</p>
        {vanished && <FileList heading="h3" title={t('undo.vanished')} files={vanished.map(path => ({ path }))} />}
        {lists
          .filter(list => list.files.length > 0)
          .map(({ name, files }) => (
            <FileList key={name} heading="h3" title={t(`undo.lists.${name}`)} files={files}>
              {name === 'changed' || name === 'only-copy' ? choice : undefined}
            </FileList>
          ))}
      </div>
      {interrupted && <p className={shared.caption}>{t('undo.interrupted')}</p>}
      <p className={shared.caption}>
        {t('undo.cannot')} {submodules.length > 0 && t('undo.submodules', { names: submodules.join(' · ') })}
      </p>
    </>
  )
}
