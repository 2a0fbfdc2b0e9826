import { useTranslation } from 'react-i18next'
import type { RunSummary } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { markOf, summaryOf, verdictOf } from '../../plan/status.ts'
import shared from '../controls/shared.module.css'
import { StateMark } from './StateMark.tsx'

/** A run's state in the session's header. It leads to the Plan tab. */
export function RunChip({ run, onShowTab }: { run: RunSummary; onShowTab(): void }) {
  const { t } = useTranslation()
  return (
    <Button
      size="sm"
      variant="outline"
      className={shared.fitting}
      title={[verdictOf(t, run), t('runs.showTab')].filter(Boolean).join('\n')}
      icon={<StateMark mark={markOf(run)} />}
      onClick={onShowTab}
    >
      {summaryOf(t, run)}
    </Button>
  )
}
