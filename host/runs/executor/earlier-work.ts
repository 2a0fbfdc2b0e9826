/** This file works out what a run's record says of the work before an attempt. */
import { hasFailed, type RunFiles } from '../../contract.ts'
import type { EarlierWork } from '../../prompts/runs/background.ts'
import { BACKGROUND_WORDING } from '../../prompts/runs/background-wording.ts'
import { describeCheck } from '../../prompts/runs/check-wording.ts'
import { stateInWords } from '../../prompts/runs/messages.ts'
import { currentAttempts, isDone } from '../model/attempts.ts'
import { holdsReport } from '../model/check-record.ts'
import { phaseNamesOf, type Run } from '../model/run.ts'
import { attemptStatus } from '../model/status.ts'

/** For the executor of the phase at `own`, this describes each phase that has started and is not waiting again. */
export function earlierWork(run: Run, own: number, changes: RunFiles['phases']): EarlierWork[] {
  const { language } = run.setup
  const names = phaseNamesOf(run)
  return currentAttempts(run).map(attempt => {
    const { position, check, marked = false, seen } = attempt
    const { state } = attemptStatus(run, attempt)
    const wasRefused = holdsReport(check) && !isDone(attempt) && state !== 'blocked'
    const held = wasRefused || isDone(attempt) ? check?.held : undefined
    return {
      ...names[position]!,
      isOwn: position === own,
      state: wasRefused ? BACKGROUND_WORDING[language].refused : stateInWords({ state, marked }, language),
      notes: held ?? seen?.progress.report?.notes,
      failedCheck: check && hasFailed(check.last) ? describeCheck(check.last, language) : undefined,
      changes: changes[position]!,
    }
  })
}
