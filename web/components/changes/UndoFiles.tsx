import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { UndoPreview } from '../../../host/contract.ts'
import { joinSentences } from '../../plan/sentences.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import css from './changes.module.css'
import { Doubts } from './Doubts.tsx'
import { FileList } from './FileList.tsx'
import { FilePicker, type Picking } from './FilePicker.tsx'
import { NoCheckpoints } from './NoCheckpoints.tsx'
import { RepositoriesNotice } from './RepositoriesNotice.tsx'
import { StaysInGit } from './StaysInGit.tsx'

interface Props extends Picking {
  preview: UndoPreview
}

/** What needs a look comes first. */
const GROUPS = ['only-copy', 'both', 'changed', 'moved', 'later', 'unsure', 'blocked', 'delete', 'restore'] as const

/** What an undo does to each file, and what it cannot take back. */
export function UndoFiles({ preview, ...picking }: Props) {
  const { files, directory, submodules, vanished, byOthers, doubts, gap } = preview
  const { t } = useTranslation()
  const reasons: Partial<Record<(typeof GROUPS)[number], ReactNode>> = {
    'only-copy': <p className={shared.caption}>{t('undo.onlyCopy')}</p>,
    'unsure': doubts && <Doubts doubts={doubts} />,
  }
  const groups = GROUPS.map(name => ({
    title: t(`undo.lists.${name}`),
    why: reasons[name],
    files: files.filter(({ conflict, action }) => (conflict ?? action) === name),
  }))
  const verbs = {
    safe: { restore: t('undo.verbs.restore'), delete: t('undo.verbs.delete') },
    anyway: { restore: t('undo.anyway.restore'), delete: t('undo.anyway.delete') },
  }

  return (
    <>
      {gap && (
        <Notice tone="warning">
          <NoCheckpoints gap={gap} missedBy="undo" />
        </Notice>
      )}
      <StaysInGit commits={preview.commits} staged={preview.staged} />
      {preview.repositories && <RepositoriesNotice repositories={preview.repositories} />}
      <div className={css.lists}>
        <p className={shared.caption}>{t(files.length > 0 ? 'undo.directory' : 'undo.noFiles', { directory })}</p>
        {vanished && (
          <FileList whole heading="h3" title={t('undo.vanished')} files={vanished.map(path => ({ path }))} />
        )}
        <FilePicker
          groups={groups}
          verbOf={({ conflict, action }) => verbs[conflict ? 'anyway' : 'safe'][action]}
          {...picking}
        />
        {byOthers && <FileList heading="h3" title={t('undo.byOthers')} files={byOthers.map(path => ({ path }))} />}
      </div>
      <p className={shared.caption}>
        {joinSentences([
          files.length > 0 && t('undo.nothingIsGone'),
          t('undo.cannot'),
          submodules.length > 0 && t('undo.submodules', { names: submodules.join(' · ') }),
        ])}
      </p>
    </>
  )
}
