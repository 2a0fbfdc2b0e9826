import { useTranslation } from 'react-i18next'
import type { Run } from '../../../host/contract.ts'
import { Button, LinkIcon } from '../../dsh/primitives.tsx'
import { remarksOf, warningOf } from '../../plan/status.ts'
import { Callout } from './Callout.tsx'

interface Props {
  /** The session that shows the run. */
  sessionId: string
  run: Run
  onOpenSession(sessionId: string): void
}

/** What there is to say of a run that offers nothing to start and no way on. */
export function RunNotices({ sessionId, run, onOpenSession }: Props) {
  const { t } = useTranslation()
  const [first, ...others] = remarksOf(t, run)
  const chat = run.reason === 'chat' ? run.phases[run.cause]!.sessionId : null
  if (first === undefined) return null
  return (
    <Callout
      heading={first}
      mark={warningOf(run)}
      remarks={others}
      actions={
        chat !== null &&
        chat !== sessionId && (
          <Button variant="outline" icon={<LinkIcon />} onClick={() => onOpenSession(chat)}>
            {t('runs.openChat')}
          </Button>
        )
      }
    />
  )
}
