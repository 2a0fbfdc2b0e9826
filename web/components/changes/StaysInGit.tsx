import { useTranslation } from 'react-i18next'
import type { UndoPreview } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import { Commits } from './Commits.tsx'
import { FileList } from './FileList.tsx'

/** What git holds of the work, which an undo does not take back. */
export function StaysInGit({ commits, staged }: Pick<UndoPreview, 'commits' | 'staged'>) {
  const { t } = useTranslation()
  return (
    <>
      {commits && (
        <Notice tone="warning">
          <p>{t('undo.commitsStay', { count: commits.length })}</p>
          <Commits title={t('undo.commits')} commits={commits} />
        </Notice>
      )}
      {staged && (
        <Notice tone="warning">
          <p>{t('undo.stagedStay')}</p>
          <FileList whole title={t('undo.staged')} files={staged.map(path => ({ path }))} />
        </Notice>
      )}
    </>
  )
}
