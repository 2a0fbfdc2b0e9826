import { useTranslation } from 'react-i18next'
import type { FileLists } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import { Asides } from './Asides.tsx'
import css from './changes.module.css'
import { FileLine } from './FileLine.tsx'
import { FileList } from './FileList.tsx'
import { NoCheckpoints } from './NoCheckpoints.tsx'

interface Props {
  lists: FileLists
  running: boolean
  onOpen(path: string): void
}

/** The files that a run changed, against those that its plan names. */
export function ChangedFiles({ lists, running, onOpen }: Props) {
  const { t } = useTranslation()
  const { gap, planFile, leftAlone } = lists
  const changed = { asPlanned: lists.asPlanned, unplanned: lists.unplanned, planFile: planFile ? [planFile] : [] }
  // Without checkpoints, an empty "not changed" would read as "all changed".
  const isShown = (list: 'unchanged' | 'unseen' | 'leftOut') => lists[list].length > 0 || (list === 'unchanged' && !gap)
  return (
    <>
      {gap && <NoCheckpoints gap={gap} />}
      {lists.fileToolsOnly && <p className={shared.caption}>{t('files.fileToolsOnly')}</p>}
      <div className={css.lists}>
        {(['asPlanned', 'unplanned', ...(planFile ? (['planFile'] as const) : [])] as const).map(list => (
          <FileList key={list} heading="h4" title={t(`files.${list}`)} files={changed[list]}>
            {file => <FileLine file={file} onOpen={onOpen} />}
          </FileList>
        ))}
        <Asides asides={lists} />
        {leftAlone && <FileList heading="h4" title={t('files.leftAlone')} files={leftAlone.map(path => ({ path }))} />}
        {(['unchanged', 'unseen', 'leftOut'] as const).filter(isShown).map(list => (
          <FileList key={list} heading="h4" title={t(`files.${list}`)} files={lists[list].map(path => ({ path }))} />
        ))}
      </div>
      {!gap && lists.unseen.length > 0 && <p className={shared.caption}>{t('files.whyUnseen')}</p>}
      {running && <p className={shared.caption}>{t('files.soFar')}</p>}
      {lists.unlisted > 0 && <p className={shared.caption}>{t('files.unlisted', { count: lists.unlisted })}</p>}
    </>
  )
}
