import { useTranslation } from 'react-i18next'
import type { LineComment } from '../../../host/contract.ts'
import { isRemoved } from '../../plan/comment-lines.ts'
import shared from '../controls/shared.module.css'
import css from './comments.module.css'

/** Where a comment was made, and that line as it was then. */
export function Quote({ comment: { path, line, quote } }: { comment: LineComment }) {
  const { t } = useTranslation()
  return (
    <div>
      <p className={shared.caption}>
        <bdi>{path}</bdi> ·{' '}
        {t(isRemoved(quote.own) ? 'lineComments.removedLine' : 'lineComments.line', { number: line })}
      </p>
      <p className={css.quote} data-sign={quote.own[0]}>
        {quote.own}
      </p>
    </div>
  )
}
