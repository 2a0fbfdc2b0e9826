/** What a run's record says of the work before an attempt. Pure. */
import { hasFailed, type RunFiles } from '../../contract.ts'
import { BACKGROUND_WORDING } from '../../prompts/runs/background-wording.ts'
import type { EarlierWork } from '../../prompts/runs/background.ts'
import { describeCheck } from '../../prompts/runs/check-wording.ts'
import { standingOf } from '../../prompts/runs/messages.ts'
import { holdsReport } from '../model/check-record.ts'
import { hasArrived, isDone, isSetAside, type Run } from '../model/run.ts'
import { phasesOf } from '../view/view.ts'

/** For the executor of the phase at `own`: each phase that has started, and is not waiting again. */
export function earlierWork(run: Run, own: number, changes: RunFiles['phases']): EarlierWork[] {
  const { language } = run.setup
  const byPosition = Map.groupBy(
    run.attempts.filter(attempt => hasArrived(attempt) && !attempt.undone),
    ({ position }) => position,
  )
  return phasesOf(run).flatMap((phase, position) => {
    const attempts = byPosition.get(position)
    if (!attempts || isSetAside(attempts.at(-1)!)) return []
    const attempt = attempts.at(-1)!
    const { check } = attempt
    const wasRefused = holdsReport(check) && !isDone(attempt) && phase.state !== 'blocked'
    return {
      number: phase.number,
      title: phase.title,
      isOwn: position === own,
      standing: wasRefused ? BACKGROUND_WORDING[language].refused : standingOf(phase, language),
      notes: wasRefused ? check!.held : phase.report?.notes,
      failedCheck: check && hasFailed(check.last) ? describeCheck(check.last, language) : undefined,
      changes: changes[position]!,
    }
  })
}
