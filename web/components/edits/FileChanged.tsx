import { useTranslation } from 'react-i18next'
import type { FileChange } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import css from '../runs/runs.module.css'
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
    <div className={css.next} data-stuck>
      <div className={shared.stack}>
        <p className={shared.heading} role="status">
          {t(obstacle ? 'edits.file.cannot' : 'edits.file.changed', { path })}
        </p>
        {obstacle && <ProblemNotice problem={obstacle} tone="info" />}
        {difference && (
          <>
            <p className={shared.caption}>{t('edits.file.ask')}</p>
            <Difference {...difference} />
          </>
        )}
      </div>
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
    </div>
  )
}
