import { useTranslation } from 'react-i18next'
import type { LineComment } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import css from './comments.module.css'
import { Quote } from './Quote.tsx'

/** The comments that a phase of fixes is for, each with its line as it was. */
export function SentComments({ comments }: { comments: LineComment[] }) {
  const { t } = useTranslation()
  return (
    <ol className={`${css.comments} ${css.sent}`} aria-label={t('lineComments.sent')}>
      {comments.map(comment => (
        <li key={comment.id} className={css.comment}>
          <Quote comment={comment} />
          <p className={shared.verbatim}>{comment.text}</p>
        </li>
      ))}
    </ol>
  )
}
