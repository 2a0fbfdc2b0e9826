import { useEffect, useRef } from 'react'
import { useTranslation } from 'react-i18next'
import { CommentIcon } from '../../dsh/primitives.tsx'
import type { FileToReview } from '../../plan/files-to-review.ts'
import changes from '../changes/changes.module.css'
import shared from '../controls/shared.module.css'
import { moveByArrows } from './arrows.ts'
import css from './index.module.css'
import { InView } from './InView.tsx'

interface Props {
  files: FileToReview[]
  /** The path of the file that is being read. */
  current?: string
  /** The paths of the files that have comments. */
  commented?: ReadonlySet<string>
  /** How many files only others changed. */
  byOthers?: number
  onJump(path: string): void
  onJumpToOthers(): void
}

const ROW_HEIGHT = 28
const ROWS_AT_ONCE = 25

function inBatches(files: FileToReview[]): FileToReview[][] {
  return [...Map.groupBy(files, (_, index) => Math.floor(index / ROWS_AT_ONCE)).values()]
}

/** The list of files beside the diff. It is one stop for Tab, and the arrows move within it. */
export function FileIndex({ files, current = files[0]?.path, commented, byOthers, onJump, onJumpToOthers }: Props) {
  const { t } = useTranslation()
  const marked = useRef<HTMLButtonElement>(null)
  useEffect(() => void marked.current?.scrollIntoView({ block: 'nearest' }), [current])
  const groups = Map.groupBy(files, ({ test }) => (test ? ('tests' as const) : ('files' as const)))

  function rowOf({ path, status, added, deleted }: FileToReview) {
    const nameAt = path.lastIndexOf('/') + 1
    const isCurrent = path === current
    return (
      <li key={path}>
        <button
          ref={isCurrent ? marked : undefined}
          type="button"
          className={css.row}
          title={path}
          aria-label={commented?.has(path) ? t('diff.commented', { path }) : path}
          aria-current={isCurrent}
          tabIndex={isCurrent ? 0 : -1}
          onClick={() => onJump(path)}
        >
          <span className={css.path}>
            <bdi data-status={status}>{path.slice(nameAt)}</bdi>{' '}
            <bdi className={css.folder}>{path.slice(0, nameAt)}</bdi>
          </span>
          {commented?.has(path) && <CommentIcon size={14} className={css.commented} />}
          {added > 0 && <span className={`${css.count} ${changes.added}`}>+{added}</span>}
          {deleted > 0 && <span className={`${css.count} ${changes.deleted}`}>−{deleted}</span>}
        </button>
      </li>
    )
  }

  return (
    <nav
      className={css.index}
      data-scroller=""
      aria-label={t('diff.index')}
      onKeyDown={event => moveByArrows(event, 'button')}
    >
      {[...groups].map(([group, own]) => (
        <div key={group}>
          <h3 className={css.title}>
            {t(`diff.groups.${group}`)} <span>{own.length}</span>
          </h3>
          {inBatches(own).map((batch, index) => (
            <InView
              key={index}
              estimate={batch.length * ROW_HEIGHT}
              pinned={index === 0 || batch.some(({ path }) => path === current)}
            >
              {() => <ul className={shared.list}>{batch.map(rowOf)}</ul>}
            </InView>
          ))}
        </div>
      ))}
      {byOthers !== undefined && (
        <div className={css.apart}>
          <button type="button" className={`${css.row} ${css.others}`} onClick={onJumpToOthers}>
            {t('files.byOthers')} <span>{byOthers}</span>
          </button>
        </div>
      )}
    </nav>
  )
}
