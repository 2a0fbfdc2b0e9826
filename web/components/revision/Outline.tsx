import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import { type Comment, countChars, LIMITS, type Section } from '../../../host/contract.ts'
import { Button, CommentIcon } from '../../dsh/primitives.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import css from './Outline.module.css'

interface Props {
  sections: Section[]
  comments: Comment[]
  onJump(section: Section): void
  onComment(comment: Comment): void
}

/** The plan's sections, each with its comment. A comment whose section is gone stays, at the end. */
export function Outline({ sections, comments, onJump, onComment }: Props) {
  const { t } = useTranslation()
  const [open, setOpen] = useState<Omit<Comment, 'text'>>()
  const texts = new Map(comments.map(({ section, text }) => [section, text]))
  const ids = new Set(sections.map(({ id }) => id))
  const gone = [...comments, ...(open && !texts.has(open.section) ? [open] : [])].filter(
    ({ section }) => !ids.has(section),
  )
  const top = sections.reduce((least, { level }) => Math.min(least, level), 6)
  const row = (id: string, heading: string, section?: Section) => (
    <Row
      key={id}
      heading={heading || t('outline.opening')}
      indent={section?.title ? section.level - top : 0}
      text={texts.get(id) ?? ''}
      open={open?.section === id}
      onJump={section && (() => onJump(section))}
      onToggle={() => setOpen(open?.section === id ? undefined : { section: id, heading })}
      onChange={text => onComment({ section: id, heading, text })}
    />
  )
  return (
    <nav className={css.outline} aria-label={t('outline.label')}>
      <ul className={shared.list}>
        {[
          ...sections.map(section => row(section.id, section.title, section)),
          ...gone.map(({ section, heading }) => row(section, heading)),
        ]}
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
