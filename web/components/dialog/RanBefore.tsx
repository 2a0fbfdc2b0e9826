import { useTranslation } from 'react-i18next'
import { Button, LinkIcon } from '../../dsh/primitives.tsx'
import { Notice } from '../controls/Notice.tsx'

interface Props {
  /** The session that holds the plan. */
  sourceId: string
  /** Where its text ran. */
  sessionId: string
  /** That run is of the plan's file, and is not over. */
  isUnfinished?: boolean
  onOpenSession(sessionId: string): void
}

/** The planner has submitted a plan that was carried out already. */
export function RanBefore({ sourceId, sessionId, isUnfinished, onOpenSession }: Props) {
  const { t } = useTranslation()
  const link = sessionId !== sourceId && (
    <Button size="sm" variant="outline" icon={<LinkIcon />} onClick={() => onOpenSession(sessionId)}>
      {t('standing.open')}
    </Button>
  )
  return (
    <Notice tone="warning" actions={link}>
      {isUnfinished ? t('ranBefore.unfinished') : t(link ? 'ranBefore.elsewhere' : 'ranBefore.here')}
    </Notice>
  )
}
