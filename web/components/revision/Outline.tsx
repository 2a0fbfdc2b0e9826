import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import { type AnchoredComment, type AnchoredSection, countChars, headingPath, LIMITS } from '../../../host/contract.ts'
import { Button, CommentIcon } from '../../dsh/primitives.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import css from './Outline.module.css'

interface Props {
  sections: AnchoredSection[]
  comments: AnchoredComment[]
  onJump(section: AnchoredSection): void
  onComment(comment: AnchoredComment): void
}

type Place = Omit<AnchoredComment, 'text'>

const placeOf = ({ id, anchor, title, parents }: AnchoredSection): Place => ({
  section: id,
  anchor,
  heading: title,
  parents,
})

/** The plan's sections, each with its comment. A comment whose section is gone stays, at the end. */
export function Outline({ sections, comments, onJump, onComment }: Props) {
  const { t } = useTranslation()
  const [open, setOpen] = useState<Place>()
  const texts = new Map(comments.map(({ anchor, text }) => [anchor, text]))
  const anchors = new Set(sections.map(({ anchor }) => anchor))
  const gone = [...comments, ...(open && !texts.has(open.anchor) ? [open] : [])].filter(
    ({ anchor }) => !anchors.has(anchor),
  )
  const top = sections.reduce((least, { level }) => Math.min(least, level), 6)
  const row = (place: Place, section?: AnchoredSection) => (
    <Row
      key={place.anchor}
      heading={(section ? section.title : headingPath(place)) || t('outline.opening')}
      indent={section?.title ? section.level - top : 0}
      text={texts.get(place.anchor) ?? ''}
      open={open?.anchor === place.anchor}
      onJump={section && (() => onJump(section))}
      onToggle={() => setOpen(open?.anchor === place.anchor ? undefined : place)}
      onChange={text => onComment({ ...place, text })}
    />
  )
  return (
    <nav className={css.outline} aria-label={t('outline.label')}>
      <ul className={shared.list}>
        {[...sections.map(section => row(placeOf(section), section)), ...gone.map(place => row(place))]}
      </ul>
    </nav>
  )
}

interface RowProps {
  heading: string
  indent: number
  text: string
  open: boolean
  /** Absent when the section is gone. */
  onJump?(): void
  onToggle(): void
  onChange(text: string): void
}

function Row({ heading, indent, text, open, onJump, onToggle, onChange }: RowProps) {
  const { t } = useTranslation()
  const label = t('comments.open', { heading })
  const actual = countChars(text)
  const fits = actual <= LIMITS.commentChars
  return (
    <li className={css.section} style={{ paddingLeft: 10 * indent }}>
      <div className={css.row}>
        {onJump ? (
          <button type="button" className={`${css.jump} ${shared.ellipsis}`} title={heading} onClick={onJump}>
            {heading}
          </button>
        ) : (
          <span className={`${shared.caption} ${shared.grow}`}>{t('outline.gone', { heading })}</span>
        )}
        <Button
          size="sm"
          aria-label={label}
          title={label}
          aria-expanded={open}
          icon={<CommentIcon size={14} />}
          onClick={onToggle}
        />
      </div>
      {open ? (
        <textarea
          className={`${shared.field} ${css.field}`}
          aria-label={t('comments.field')}
          aria-invalid={!fits}
          placeholder={t('comments.placeholder')}
          rows={3}
          autoFocus
          value={text}
          onChange={event => onChange(event.target.value)}
        />
      ) : (
        text && <p className={`${shared.verbatim} ${css.comment}`}>{text}</p>
      )}
      {!fits && <ProblemNotice problem={{ code: 'comment-too-long', limit: LIMITS.commentChars, actual }} />}
    </li>
  )
}
