/** This file holds the tool with which a phase's executor reports. */
import * as v from 'valibot'
import { countChars, LIMITS } from '../../contract.ts'
import { FINISH_PHASE, report } from '../../contract/progress.ts'
import type { Session, Tool } from '../../dsh/port.ts'
import { receivedIn } from '../../plan/kept.ts'
import { roundOf } from '../../plan/work/stall.ts'
import { join } from '../../prompts/quoting.ts'
import { CHECK_WORDING, describeCheck } from '../../prompts/runs/check-wording.ts'
import { FINISH_PHASE_WORDING } from '../../prompts/runs/tools.ts'
import type { RunServices } from '../engine/services.ts'
import { attemptIn } from '../model/attempts.ts'
import { failuresIn } from '../model/check-record.ts'
import { type Attempt, checkOf, type Run, takesReports } from '../model/run.ts'
import { stillPasses } from './due-check.ts'
import { runCheck } from './run-check.ts'
import type { ExecutorServices } from './services.ts'

export function carriesPhase(services: Pick<RunServices, 'runs'>, session: Session): boolean {
  const card = receivedIn(session.entries())
  // A branch inherits the card, but is no part of the run.
  if (card && (card.sessionId !== session.id || card.phase)) return card.sessionId === session.id
  // A session's first request leaves before its card is written, and the card of a run with a check but no phases names
  // no phase.
  return awaitingReport(services, session) !== undefined
}

/** Returns the run that awaits this session's report. */
export function awaitingReport(
  { runs }: Pick<RunServices, 'runs'>,
  session: Session,
): { run: Run; attempt: Attempt } | undefined {
  for (const run of runs.in(session.id)) {
    const attempt = attemptIn(run, session.id)!
    if (takesReports(run, attempt.position) && attempt.handoff?.state !== 'stalled') return { run, attempt }
  }
  return undefined
}

/** A record that was put back from a copy may lack this session, and would later take its report as checked. */
function refuseIfUnplaced({ runs }: Pick<RunServices, 'runs'>, session: Session): void {
  const card = receivedIn(session.entries())
  const run = card?.run && runs.get(card.run)
  if (run && checkOf(run, card.phase?.position ?? 0)) throw new Error(CHECK_WORDING[run.setup.language].unplaced)
}

/** Runs the phase's check. Unless it passes, the call fails, so that no report is in the log. */
async function gate(services: ExecutorServices, session: Session, notes: string, signal: AbortSignal): Promise<void> {
  const place = awaitingReport(services, session)
  if (!place) return refuseIfUnplaced(services, session)
  const command = checkOf(place.run, place.attempt.position)
  if (!command || (await stillPasses(services, place.run, session, command))) return
  const { ref, setup } = place.run
  const words = CHECK_WORDING[setup.language]
  const round = roundOf(session.entries())
  const triesLeft = (): number =>
    LIMITS.checkFailures - failuresIn(awaitingReport(services, session)?.attempt.check, round)
  if (triesLeft() <= 0) {
    // The executor has been told not to report again.
    session.halt('reporting')
    throw new Error(words.giveUp)
  }

  const result = await runCheck(services, ref, session, { command, gated: { notes, round }, signal })
  if (result.outcome === 'passed') return
  if (result.outcome === 'stopped') throw new Error(words.stopped)
  throw new Error(join(describeCheck(result, setup.language), triesLeft() > 0 ? words.mend(triesLeft()) : words.giveUp))
}

export function finishPhase(services: ExecutorServices): Tool {
  const words = FINISH_PHASE_WORDING
  return {
    name: FINISH_PHASE,
    description: words.description,
    parameters: {
      type: 'object',
      properties: {
        status: { type: 'string', enum: ['done', 'blocked'] },
        notes: { type: 'string', description: words.notes },
      },
      required: ['status', 'notes'],
    },
    // A second report beside this one would stop its check.
    runsAlone: true,
    // The call in the log is the report.
    async run(args, session, signal) {
      if (!carriesPhase(services, session)) throw new Error(words.notYours)
      const parsed = v.safeParse(report, args)
      if (!parsed.success) throw new Error(words.malformed)
      const chars = countChars(parsed.output.notes)
      if (chars > LIMITS.reportChars) throw new Error(words.tooLong(chars))
      if (parsed.output.status === 'done') await gate(services, session, parsed.output.notes, signal)
      return words.recorded
    },
  }
}
