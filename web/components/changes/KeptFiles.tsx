import { useTranslation } from 'react-i18next'
import type { UndoFile, UndoPreview } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import css from './changes.module.css'
import { FilePicker, type Picking } from './FilePicker.tsx'
import { NoCheckpoints } from './NoCheckpoints.tsx'

function groupOf({ conflict }: UndoFile) {
  if (conflict === 'blocked') return conflict
  return conflict && conflict !== 'moved' ? 'newer' : 'untouched'
}

/** The files that one undo deleted or overwrote, to pick from. */
export function KeptFiles({ preview: { files, directory, gap }, ...picking }: Picking & { preview: UndoPreview }) {
  const { t } = useTranslation()
  const groups = (['newer', 'blocked', 'untouched'] as const).map(name => ({
    title: t(`kept.lists.${name}`),
    why: name === 'newer' && <p className={shared.caption}>{t('kept.overwrites')}</p>,
    files: files.filter(file => groupOf(file) === name),
  }))
  const [safe, anyway] = [t('kept.confirm'), t('undo.anyway.restore')]
  return (
    <>
      {gap && (
        <Notice tone="warning">
          <NoCheckpoints gap={gap} missedBy="undo" />
        </Notice>
      )}
      <div className={css.lists}>
        <p className={shared.caption}>{t(files.length > 0 ? 'undo.directory' : 'kept.noFiles', { directory })}</p>
        <FilePicker groups={groups} verbOf={({ conflict }) => (conflict ? anyway : safe)} {...picking} />
      </div>
    </>
  )
}
