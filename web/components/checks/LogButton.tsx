import { useTranslation } from 'react-i18next'
import type { CheckLog } from '../../../host/contract.ts'
import { Button, DownloadIcon } from '../../dsh/primitives.tsx'
import type { Problem } from '../../failure.ts'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import css from './checks.module.css'

interface Props {
  log: CheckLog
  /** The log is on its way. The button keeps the focus meanwhile. */
  busy?: boolean
  problem?: Problem
  onDownload: () => void
}

export function LogButton({ log, busy, problem, onDownload }: Props) {
  const { t } = useTranslation()
  return (
    <div className={css.log}>
      <Button
        size="sm"
        variant="outline"
        icon={<DownloadIcon size={14} />}
        aria-disabled={busy}
        onClick={busy ? undefined : onDownload}
      >
        {t(log.truncated ? 'check.logEnd' : 'check.log')}
      </Button>
      {log.truncated && <p className={shared.caption}>{t('check.logTruncated')}</p>}
      {problem && <ProblemNotice problem={problem} />}
    </div>
  )
}
