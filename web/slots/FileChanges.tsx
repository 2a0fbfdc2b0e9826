import { useTranslation } from 'react-i18next'
import type { RequestOf } from '../../host/contract.ts'
import { Loading } from '../components/controls/Loading.tsx'
import type { Commenting } from '../components/diff/Comments.tsx'
import css from '../components/diff/diff.module.css'
import { DiffNotes } from '../components/diff/DiffNotes.tsx'
import { FileFrame } from '../components/diff/FileFrame.tsx'
import { FileLines } from '../components/diff/FileLines.tsx'
import { isUnreachable, useFileDiff } from '../hooks/useRuns.ts'
import type { FileToReview } from '../plan/files-to-review.ts'

export interface FileView {
  folded?: boolean
  /** The user has asked for the diff, however large it is. */
  whole?: boolean
}

interface Props {
  sessionId: string
  scope: Pick<RequestOf<'run.diff'>, 'run' | 'position'>
  file: FileToReview
  view: FileView
  /** The height of its place in the diff, in pixels. */
  height: number
  commenting?: Commenting
  onView(view: FileView): void
  onUndo?(): void
}

const GAP_ABOVE = 12

/** One file of Review changes. Its diff is fetched for as long as it is mounted. */
export function FileChanges({ sessionId, scope, file, view, height, commenting, onView, onUndo }: Props) {
  const { t } = useTranslation()
  const { path } = file
  const { folded = false, whole } = view
  const isHeld = file.status !== undefined
  const query = useFileDiff(sessionId, { ...scope, path, whole }, isHeld && !folded)
  const diff = !query.error || isUnreachable(query.error) ? query.data : undefined
  return (
    <FileFrame
      file={file}
      folded={folded}
      minHeight={query.isLoading ? height - GAP_ABOVE : undefined}
      onFold={on => onView({ ...view, folded: on })}
      onUndo={isHeld ? onUndo : undefined}
    >
      {!isHeld && <p className={css.note}>{t('diff.notHeld')}</p>}
      {isHeld && !diff && (
        <div className={css.note}>
          <Loading query={query} />
        </div>
      )}
      {diff && <DiffNotes diff={diff} onLoadWhole={() => onView({ ...view, whole: true })} />}
      {!query.isLoading && <FileLines path={path} hunks={diff?.hunks ?? []} commenting={commenting} />}
    </FileFrame>
  )
}
