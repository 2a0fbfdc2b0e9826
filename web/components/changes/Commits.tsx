import type { Commit } from '../../../host/contract.ts'
import { shortId } from '../../plan/commits.ts'
import shared from '../controls/shared.module.css'
import css from './changes.module.css'

export function Commits({ title, commits }: { title: string; commits: Commit[] }) {
  return (
    <ul className={`${shared.list} ${css.scrolling}`} aria-label={title} tabIndex={0}>
      {commits.map(({ id, subject }) => (
        <li key={id} className={css.file}>
          <span className={css.counts}>{shortId({ id })}</span> <bdi className={css.subject}>{subject}</bdi>
        </li>
      ))}
    </ul>
  )
}
