import { useTranslation } from 'react-i18next'
import { Loading } from '../components/controls/Loading.tsx'
import shared from '../components/controls/shared.module.css'
import { PlanFileList } from '../components/revision/PlanFileList.tsx'
import { usePlanFiles } from '../hooks/usePlanFiles.ts'

/** For a session with no plan. Showing it is what starts the search. */
export function WorkspacePlans({ sessionId }: { sessionId: string }) {
  const { t } = useTranslation()
  const { query, opening, open } = usePlanFiles(sessionId)
  return (
    <div className={shared.stack}>
      <h3 className={shared.heading}>{t('planFiles.heading')}</h3>
      {query.data ? <PlanFileList found={query.data} opening={opening} onOpen={open} /> : <Loading query={query} />}
    </div>
  )
}
