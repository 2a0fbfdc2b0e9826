/**
 * This file handles what the user does to a phase where it stands: runs its check, stops that, or sends its executor
 * on.
 */
import type { CheckResults, RunRef } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import { proposalAt } from '../../plan/phases/division.ts'
import { cleanCheck } from '../../plan/phases/safeguards.ts'
import { openSession } from '../../session/subject.ts'
import { findRun } from '../adoption/find.ts'
import type { AdoptionServices } from '../adoption/services.ts'
import { sendOn } from '../executor/nudge.ts'
import { runCheck, runFinalCheck } from '../executor/run-check.ts'
import { currentAttempts } from '../model/attempts.ts'
import { allCommandsOf } from '../model/due-checks.ts'
import { checkOf } from '../model/run.ts'
import { currentOffers } from '../start/draft.ts'
import { steer, type SteeringServices } from './steer.ts'

export async function checkOffer(
  services: AdoptionServices,
  ref: RunRef,
  position: number,
): Promise<CheckResults['run.checkOffer']> {
  const { plan, setup } = await findRun(services, ref)
  const { check = '', leftOff } = proposalAt(plan, setup.division, position)
  return { command: check, leftOff }
}

export function startCheck(services: SteeringServices, ref: RunRef, position: number, typed: string): Promise<void> {
  const { dsh, runs, engine } = services
  return steer(services, ref, async (before, lock) => {
    const command = cleanCheck(typed)
    if (command === '') throw new Refusal('check-empty')
    const attempt = currentAttempts(before)[position]
    const session = attempt && (await openSession(dsh, attempt.sessionId))
    const run = runs.get(ref)
    if (!session || !run || !currentOffers(runs, run).check) throw new Refusal('run-changed')
    // A corrected command is the phase's check from now on: for its next report, and for a redo.
    const isCorrected = ![command, undefined].includes(checkOf(run, position))
    if (isCorrected) await engine.dispatch(ref, { type: 'check-set', position, command }, lock)
    void runCheck(services, ref, session, { command })
  })
}

/** Runs every phase's check on the files as they are. */
export function checkAgain(services: SteeringServices, ref: RunRef): Promise<void> {
  const { dsh, runs } = services
  return steer(services, ref, async before => {
    const last = currentAttempts(before).at(-1)
    const session = last && (await openSession(dsh, last.sessionId))
    const run = runs.get(ref)
    if (!session || !run || !currentOffers(runs, run).checkAgain) throw new Refusal('run-changed')
    void runFinalCheck(services, ref, session, { commands: allCommandsOf(run), covered: [] })
  })
}

export async function stopCheck(services: SteeringServices, ref: RunRef, position: number): Promise<void> {
  const attempt = currentAttempts(await findRun(services, ref))[position]
  if (attempt) await services.checks.stop(ref, attempt.sessionId)
}

export function continuePhase(services: SteeringServices, ref: RunRef, position: number): Promise<void> {
  return steer(services, ref, async before => {
    const found = currentAttempts(before)[position]
    const session = found && (await openSession(services.dsh, found.sessionId))
    const run = services.runs.get(ref)!
    if (!session || session.running() || currentOffers(services.runs, run).continue !== position)
      throw new Refusal('run-changed')
    await sendOn(services, run, currentAttempts(run)[position]!, session, 'continue')
  })
}
