import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { type CheckResult, hasFailed } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import { Verbatim } from '../controls/Verbatim.tsx'
import css from './checks.module.css'

/** What a check printed, and below it the offer of its `log`. It is open if the check failed, unless `folded`. */
export function CheckOutput({ result, log, folded }: { result: CheckResult; log?: ReactNode; folded?: boolean }) {
  const { t } = useTranslation()
  const { output, cut, failuresPicked } = result
  if (output === '') return log
  const label = t(cut ? 'check.excerpt' : 'check.output')
  return (
    <details className={css.output} open={hasFailed(result) && !folded}>
      <summary className={shared.caption}>{label}</summary>
      <div
        className={css.printed}
        data-from={failuresPicked ? 'start' : 'end'}
        role="group"
        aria-label={label}
        tabIndex={0}
      >
        <Verbatim text={output} />
      </div>
      {log}
    </details>
  )
}
