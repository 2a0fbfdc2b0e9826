/** What an idle executor is told when it is sent on. */
import type { CheckResult, Language } from '../../contract.ts'
import type { Nudge } from '../../plan/work/stall.ts'
import { join } from '../quoting.ts'
import { CHECK_WORDING, describeCheck } from './check-wording.ts'

interface Situation {
  /** The last check, if it is holding a report back. The user may have run it since, perhaps with another command. */
  failedCheck: CheckResult | undefined
  takesReports: boolean
}

export function nudgeText(nudge: Nudge, { failedCheck, takesReports }: Situation, language: Language): string {
  const words = CHECK_WORDING[language]
  return join(
    words.nudges[nudge],
    nudge === 'continue' && failedCheck ? `${words.afterCheck} ${describeCheck(failedCheck, language)}` : undefined,
    takesReports ? words.thenReport : undefined,
  )
}
