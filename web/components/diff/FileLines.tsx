import { type CSSProperties, Fragment, useMemo } from 'react'
import { useTranslation } from 'react-i18next'
import type { Hunk } from '../../../host/contract.ts'
import { lineOf, placeOf } from '../../plan/comment-lines.ts'
import { changesLineEnds, type DiffLine, linesOf, piecesOf } from '../../plan/diff-lines.ts'
import { type Commenting, Comments } from './Comments.tsx'
import css from './diff.module.css'
import { DiffPiece } from './DiffPiece.tsx'
import { InView } from './InView.tsx'

interface Props {
  path: string
  hunks: Hunk[]
  /** Without it, the lines take no comments. */
  commenting?: Commenting
}

export const LINE_HEIGHT = 20

/** One file's changed lines, each with its comments. A comment whose line is not among them stands first. */
export function FileLines({ path, hunks, commenting }: Props) {
  const { t } = useTranslation()
  const lines = useMemo(() => hunks.map(linesOf), [hunks])
  const pieces = useMemo(() => piecesOf(lines), [lines])
  const marksEnds = useMemo(() => changesLineEnds(lines), [lines])
  const own = commenting?.comments.filter(comment => comment.path === path) ?? []
  const byLine = Map.groupBy(own, comment => lineOf(lines, comment))
  const unplaced = byLine.get(undefined)
  const last = lines.at(-1)?.at(-1)
  const digits = String(Math.max(last?.oldNumber ?? 0, last?.newNumber ?? 0)).length

  function commentOn(line: DiffLine) {
    const [existing] = byLine.get(line) ?? []
    if (existing) commenting!.onEdit(existing.id)
    else commenting!.onAdd({ path, ...placeOf(lines, line) })
  }

  function widgetsOf(some: DiffLine[]) {
    const commented = some.filter(line => byLine.has(line))
    return new Map(commented.map(line => [line, <Comments key="" {...commenting!} comments={byLine.get(line)!} />]))
  }

  return (
    <div style={{ '--digits': digits } as CSSProperties}>
      {unplaced && <Comments {...commenting!} comments={unplaced} apart />}
      {pieces.map((piece, index) => (
        <Fragment key={index}>
          {piece.skipped > 0 && <p className={css.skipped}>{t('diff.skipped', { count: piece.skipped })}</p>}
          <InView
            estimate={piece.lines.length * LINE_HEIGHT}
            pinned={
              index === 0 || piece.lines.some(line => byLine.get(line)?.some(({ id }) => id === commenting!.editing))
            }
          >
            {() => (
              <DiffPiece
                path={path}
                lines={piece.lines}
                marksEnds={marksEnds}
                widgets={widgetsOf(piece.lines)}
                onComment={commenting && commentOn}
              />
            )}
          </InView>
        </Fragment>
      ))}
    </div>
  )
}
