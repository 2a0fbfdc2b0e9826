import { useTranslation } from 'react-i18next'
import type { UnrestoredRepositories } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'

const LISTS = ['withoutHistory', 'staying'] as const

/** Names the repositories inside the project that an undo does not put back as they were. */
export function RepositoriesNotice({ repositories }: { repositories: UnrestoredRepositories }) {
  const { t } = useTranslation()
  return (
    <Notice tone="warning">
      {LISTS.filter(list => repositories[list].length > 0).map(list => (
        <p key={list}>
          {t(`undo.repositories.${list}`, { count: repositories[list].length, names: repositories[list].join(' · ') })}
        </p>
      ))}
    </Notice>
  )
}
