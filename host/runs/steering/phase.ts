/** What the user does to a phase where it stands: runs its check, stops that, or sends its executor on. */
import { allOf, type RunRef } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Services } from '../../services.ts'
import { openSession } from '../../session/subject.ts'
import { outline } from '../../plan/markdown/outline.ts'
import { cleanCheck } from '../../plan/phases/safeguards.ts'
import { runCheck } from '../executor/run-check.ts'
import { holdsReport } from '../model/check-record.ts'
import { act } from '../engine/driver.ts'
import { release } from '../executor/end.ts'
import { findRun } from '../adoption/find.ts'
import { sendOn } from '../executor/nudge.ts'
import { checkOf, currentAttempts, isDone } from '../model/run.ts'
import { offersOf } from '../start/attempt.ts'
import { runToChange } from './controls.ts'

export async function checkOffer(services: Services, ref: RunRef, position: number): Promise<string> {
  const { plan, setup } = await findRun(services, ref)
  const { phases, check = '' } = outline(plan)
  const lines = setup.division?.phases[position]?.map(({ line }) => line)
  const own = phases.filter(({ line, deferred }) => (lines ? lines.includes(line) : !deferred))
  return (!lines && check) || allOf(own.map(phase => phase.check ?? ''))
}

export function startCheck(services: Services, ref: RunRef, position: number, typed: string): Promise<void> {
  return act(services, ref, async () => {
    const { dsh, runs } = services
    const command = cleanCheck(typed)
    if (command === '') throw new Refusal('check-empty')
    const found = currentAttempts(await runToChange(services, ref))[position]
    const session = found && (await openSession(dsh, found.sessionId))
    const run = runs.get(ref)
    if (!session || !run || !offersOf(services, run).check) throw new Refusal('run-changed')
    // The command that the user runs on an unfinished phase is the one that its next report must pass.
    const isCorrected = !isDone(found) && ![command, undefined].includes(checkOf(run, position))
    if (isCorrected) await runs.commit(ref, { type: 'check-set', position, command })
    const upholds = holdsReport(currentAttempts(run)[position]!.check)
    runCheck(services, ref, session, { command })
      .then(({ outcome }) => (upholds && outcome === 'passed' ? release(services, run, found) : undefined))
      .catch((error: unknown) => dsh.warn(String(error)))
  })
}

export async function stopCheck(services: Services, ref: RunRef, position: number): Promise<void> {
  const attempt = currentAttempts(await findRun(services, ref))[position]
  if (attempt) await services.checks.stop(ref, attempt.sessionId)
}

export function continuePhase(services: Services, ref: RunRef, position: number): Promise<void> {
  return act(services, ref, async () => {
    const found = currentAttempts(await runToChange(services, ref))[position]
    const session = found && (await openSession(services.dsh, found.sessionId))
    const run = services.runs.get(ref)!
    if (!session || session.running() || offersOf(services, run).continue !== position) throw new Refusal('run-changed')
    await sendOn(services, run, currentAttempts(run)[position]!, session, 'continue')
  })
}
