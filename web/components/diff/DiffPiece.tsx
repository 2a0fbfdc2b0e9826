import { type ReactNode, useMemo } from 'react'
import { type ChangeData, Diff, getChangeKey, type RenderGutter } from 'react-diff-view'
import { useTranslation } from 'react-i18next'
import { useHighlighter } from '../../dsh/highlighter.ts'
import { type DiffLine, numberOf } from '../../plan/diff-lines.ts'
import css from './lines.module.css'
import { renderToken, tokensOf } from './tokens.tsx'

interface Props {
  path: string
  lines: DiffLine[]
  /** Lines that end in CRLF get a sign that says so. */
  marksEnds?: boolean
  /** What stands below a line. */
  widgets?: ReadonlyMap<DiffLine, ReactNode>
  /** Without it, the lines take no comments. */
  onComment?(line: DiffLine): void
}

function changeOf({ sign, text: content, oldNumber, newNumber }: DiffLine): ChangeData {
  if (sign === '+') return { type: 'insert', isInsert: true, content, lineNumber: newNumber }
  if (sign === '-') return { type: 'delete', isDelete: true, content, lineNumber: oldNumber }
  return { type: 'normal', isNormal: true, content, oldLineNumber: oldNumber, newLineNumber: newNumber }
}

/** Some lines of a diff that follow one another, with their numbers and in colour. */
export function DiffPiece({ path, lines, marksEnds, widgets, onComment }: Props) {
  const { t } = useTranslation()
  const highlight = useHighlighter(path)
  const changes = useMemo(() => new Map(lines.map(line => [changeOf(line), line])), [lines])
  const tokens = useMemo(() => tokensOf(lines, highlight, marksEnds), [lines, highlight, marksEnds])
  const hunks = useMemo(
    () => [{ content: '', oldStart: 0, oldLines: 0, newStart: 0, newLines: 0, changes: [...changes.keys()] }],
    [changes],
  )

  const renderGutter: RenderGutter = ({ change, side, renderDefault }) => {
    const line = changes.get(change)!
    if (!onComment || side !== (line.sign === '-' ? 'old' : 'new')) return renderDefault()
    const number = numberOf(line)
    return (
      <button
        type="button"
        className={css.number}
        data-line=""
        tabIndex={line === lines[0] ? 0 : -1}
        aria-label={t(line.sign === '-' ? 'lineComments.addRemoved' : 'lineComments.add', { number })}
        onClick={() => onComment(line)}
      >
        {number}
      </button>
    )
  }

  return (
    <Diff
      className={css.lines}
      viewType="unified"
      diffType="modify"
      hunks={hunks}
      tokens={tokens}
      renderToken={renderToken}
      renderGutter={renderGutter}
      widgets={Object.fromEntries([...(widgets ?? [])].map(([line, widget]) => [getChangeKey(changeOf(line)), widget]))}
    />
  )
}
