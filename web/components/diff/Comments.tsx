import { useRef } from 'react'
import { useTranslation } from 'react-i18next'
import type { LineComment } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import { CommentField } from './CommentField.tsx'
import css from './comments.module.css'
import { Quote } from './Quote.tsx'

export interface Commenting {
  comments: LineComment[]
  /** The comment with this id is open. */
  editing?: string
  onAdd(place: Omit<LineComment, 'id' | 'text'>): void
  onEdit(id: string | undefined): void
  /** A comment whose text is blank is deleted. */
  onChange(comment: LineComment): void
}

interface Props extends Omit<Commenting, 'onAdd'> {
  /** They do not stand below their lines, so each quotes its own. */
  apart?: boolean
}

/** Comments that have yet to be sent. */
export function Comments({ comments, editing, apart, onEdit, onChange }: Props) {
  const { t } = useTranslation()
  const list = useRef<HTMLUListElement>(null)

  /** What has the focus is about to go, so that returns to the comment's line, or else to the diff. */
  function close() {
    const line = list.current!.closest('tr')?.previousElementSibling?.querySelector('button')
    const home = line ?? list.current!.closest<HTMLElement>('[data-scroller]')
    home?.focus({ preventScroll: true })
    onEdit(undefined)
  }

  function remove(comment: LineComment) {
    close()
    onChange({ ...comment, text: '' })
  }

  return (
    <ul ref={list} className={css.comments}>
      {comments.map(comment => {
        const { id, line: number, text } = comment
        const isOpen = id === editing
        return (
          <li key={id} className={css.comment}>
            {apart && <Quote comment={comment} />}
            {isOpen ? (
              <CommentField initial={text} onChange={typed => onChange({ ...comment, text: typed })} onDone={close} />
            ) : (
              <p className={shared.verbatim}>{text}</p>
            )}
            <div className={css.actions}>
              <Button
                size="sm"
                variant={isOpen ? 'outline' : undefined}
                aria-label={isOpen ? undefined : t('lineComments.editOn', { number })}
                onClick={isOpen ? close : () => onEdit(id)}
              >
                {t(isOpen ? 'lineComments.save' : 'lineComments.edit')}
              </Button>
              <Button size="sm" aria-label={t('lineComments.deleteOn', { number })} onClick={() => remove(comment)}>
                {t('lineComments.delete')}
              </Button>
            </div>
          </li>
        )
      })}
    </ul>
  )
}
