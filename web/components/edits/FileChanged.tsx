import { useTranslation } from 'react-i18next'
import type { FileChange } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import { Callout } from '../runs/Callout.tsx'
import { Difference } from './Difference.tsx'

interface Props {
  change: FileChange
  busy: boolean
  onAnswer(follow: 'run' | 'file'): void
}

/** Asks whether a run is to follow its own plan or the plan's file, which has changed. */
export function FileChanged({ change: { path, difference, obstacle }, busy, onAnswer }: Props) {
  const { t } = useTranslation()
  return (
    <Callout
      heading={t(obstacle ? 'edits.file.cannot' : 'edits.file.changed', { path })}
      mark="warning"
      remarks={[difference && t('edits.file.ask')]}
    >
      {obstacle && <ProblemNotice problem={obstacle} tone="info" />}
      {difference && <Difference {...difference} />}
      <div className={shared.row}>
        <Button variant="outline" disabled={busy} onClick={() => onAnswer('run')}>
          {t('edits.file.keep')}
        </Button>
        {difference && (
          <Button variant="outline" disabled={busy} onClick={() => onAnswer('file')}>
            {t('edits.file.follow')}
          </Button>
        )}
      </div>
    </Callout>
  )
}
