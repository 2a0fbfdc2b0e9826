/** The user decides about tests that a phase may have weakened. */
import type { RunRef } from '../../contract.ts'
import { Refusal, refuseIf } from '../../contract/refusal.ts'
import { obstacleIn } from '../files/prepare-undo.ts'
import { prepareRestoringTests } from '../files/tests.ts'
import { endWait } from '../files/waits.ts'
import { currentAttempts } from '../model/attempts.ts'
import type { Attempt, Run } from '../model/run.ts'
import { currentOffers } from '../start/draft.ts'
import { steer, type SteeringServices } from './steer.ts'
import { carryOut } from './undo.ts'

function heldAttempt({ runs }: SteeringServices, run: Run, position: number): Attempt {
  if (currentOffers(runs, run).tests !== position) throw new Refusal('run-changed')
  return currentAttempts(run)[position]!
}

export function acceptTests(services: SteeringServices, ref: RunRef, position: number): Promise<void> {
  return steer(services, ref, async (run, lock) => {
    const { sessionId } = heldAttempt(services, run, position)
    await endWait(services, run)
    return services.engine.dispatch(ref, { type: 'tests-accepted', sessionId }, lock)
  })
}

export function restoreTests(services: SteeringServices, ref: RunRef, position: number): Promise<void> {
  return steer(services, ref, async (run, lock) => {
    const ordered = await prepareRestoringTests(services, run, heldAttempt(services, run, position))
    refuseIf(obstacleIn(services.runs, run))
    await carryOut(services, lock, run, ordered)
  })
}
