import { useTranslation } from 'react-i18next'
import type { Comment } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'

interface Props {
  comments: Comment[]
  included: boolean
  onChange(included: boolean): void
}

/** Offers the executor the comments that the planner never got. */
export function UnsentComments({ comments, included, onChange }: Props) {
  const { t } = useTranslation()
  if (comments.length === 0) return null
  return (
    <div>
      <label className={shared.choice}>
        <input type="checkbox" checked={included} onChange={event => onChange(event.target.checked)} />
        {t('comments.include', { count: comments.length })}
      </label>
      <p className={`${shared.caption} ${shared.ellipsis}`}>{comments.map(({ text }) => text).join(' · ')}</p>
    </div>
  )
}
