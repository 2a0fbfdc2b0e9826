/** Sends an idle executor on, under our own source: the user has said nothing. */
import { randomUUID } from 'node:crypto'
import { Refusal } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import { START_TIMEOUT_MS, until } from '../../session/delivery.ts'
import type { Services } from '../../services.ts'
import { join } from '../../prompts/quoting.ts'
import { CHECK_WORDING, describeCheck } from '../../prompts/runs/check-wording.ts'
import { type Nudge, nudgePrefix } from '../../plan/work/stall.ts'
import { holdsReport } from '../model/check-record.ts'
import { observe } from '../observation/observe.ts'
import { type Attempt, type Run, takesReports } from '../model/run.ts'

function textOf(run: Run, { check }: Attempt, nudge: Nudge): string {
  const { language } = run.setup
  const words = CHECK_WORDING[language]
  return join(
    words.nudges[nudge],
    // The user may have run it since, with another result or another command.
    nudge === 'continue' && holdsReport(check)
      ? `${words.afterCheck} ${describeCheck(check!.last, language)}`
      : undefined,
    takesReports(run) ? words.thenReport : undefined,
  )
}

export async function sendOn(
  { runs }: Services,
  run: Run,
  attempt: Attempt,
  session: Session,
  nudge: Nudge,
): Promise<void> {
  const id = nudgePrefix(nudge) + randomUUID()
  const text = textOf(run, attempt, nudge)
  const arrived = (): boolean => session.entries().some(entry => entry.type === 'reminder' && entry.id === id)
  session.wake(text, text.split('\n', 1)[0]!, id)
  await until(session, () => arrived() || !session.running(), START_TIMEOUT_MS)
  runs.note(run.ref, observe(run, attempt, session))
  if (arrived() || session.running()) return
  session.withdraw(id)
  throw new Refusal('continue-failed')
}
