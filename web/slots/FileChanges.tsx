import { useTranslation } from 'react-i18next'
import type { RequestOf } from '../../host/contract.ts'
import { Loading } from '../components/controls/Loading.tsx'
import type { Commenting } from '../components/diff/Comments.tsx'
import css from '../components/diff/diff.module.css'
import { DiffNotes } from '../components/diff/DiffNotes.tsx'
import { FileFrame } from '../components/diff/FileFrame.tsx'
import { FileLines } from '../components/diff/FileLines.tsx'
import { useFileDiff } from '../hooks/useRuns.ts'
import type { FileToReview } from '../plan/files-to-review.ts'

export interface FileView {
  folded?: boolean
  /** The user has asked for the diff, however large it is. */
  whole?: boolean
}

interface Props {
  scope: Pick<RequestOf<'run.diff'>, 'run' | 'position' | 'afterFailure'>
  /** This is the `stamp` of the run's files. */
  stamp: string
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
export function FileChanges({ scope, stamp, file, view, height, commenting, onView, onUndo }: Props) {
  const { t } = useTranslation()
  const { path } = file
  const { folded = false, whole } = view
  const isHeld = file.status !== undefined
  const query = useFileDiff({ ...scope, path, whole }, stamp, isHeld && !folded)
  // The lines on show stay while newer ones are on their way, and so does a comment that is being typed among them.
  const diff = whole && query.data?.withheld === 'large' ? undefined : query.data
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
