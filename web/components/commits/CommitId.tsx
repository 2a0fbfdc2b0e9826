import { useTranslation } from 'react-i18next'
import type { Commit } from '../../../host/contract.ts'
import { shortId } from '../../plan/commits.ts'
import css from './commits.module.css'

export function CommitId({ commit }: { commit: Commit }) {
  const { t } = useTranslation()
  const id = shortId(commit)
  return (
    <code className={css.id} title={t('commits.made.one', { id, subject: commit.subject })}>
      {id}
    </code>
  )
}
