import { useTranslation } from 'react-i18next'
import shared from '../components/controls/shared.module.css'
import { Button } from '../dsh/primitives.tsx'
import { useStatus } from '../hooks/queries.ts'
import { useActions } from '../hooks/useActions.ts'

/** A plan stays pinned for a few turns after its run has finished, in case more is asked of it. */
export function PinnedPlan({ sessionId }: { sessionId: string }) {
  const { t } = useTranslation()
  const status = useStatus(sessionId).data
  const { release } = useActions(sessionId)
  if (!status?.keepingPlan || status.run?.state !== 'done') return null
  return (
    <div className={shared.row}>
      <p className={shared.caption}>{t('entry.releaseHint')}</p>
      <Button size="sm" variant="outline" onClick={release}>
        {t('entry.release')}
      </Button>
    </div>
  )
}
