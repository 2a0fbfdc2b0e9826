/** Stores a run that has no record as soon as its executor works. */
import type { RunRef } from '../../contract.ts'
import { failureOf } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import { receivedIn } from '../../plan/kept.ts'
import { latestPlan } from '../../plan/plans.ts'
import { begunHere } from '../../plan/proof.ts'
import { workIn } from '../../plan/work/progress.ts'
import { untilRequested } from '../../session/delivery.ts'
import type { RunReader } from '../engine/store.ts'
import { isStarted } from '../model/attempts.ts'
import type { Run } from '../model/run.ts'
import { follow } from '../observation/follow.ts'
import { firstRunOf } from '../start/compose.ts'
import { lookUp } from './find.ts'
import type { AdoptionServices } from './services.ts'

/** Stores the runs that this session carries out with no record. None of the promises rejects. */
export function takeUpAll(services: AdoptionServices, session: Session): Promise<void>[] {
  const { dsh, runs } = services
  return (runs.damage ? [] : unstoredIn(runs, session)).map(ref =>
    takeUp(services, ref, session).catch((error: unknown) => {
      const { code, detail = '' } = failureOf(error)
      dsh.warn(`could not store the run in session ${session.id}: ${code} ${detail}`)
    }),
  )
}

/** A run has no record if it began in place, or if its record is gone. */
function unstoredIn(runs: RunReader, session: Session): RunRef[] {
  const entries = session.entries()
  const card = receivedIn(entries)
  const plan = session.inPlanMode() ? undefined : latestPlan(session.id, entries)
  const isInPlace = plan && begunHere(entries, plan) && workIn(entries, plan, false).open
  const refs = [card?.sessionId === session.id ? card.run : undefined, isInPlace ? firstRunOf(plan) : undefined]
  const hasStarted = (run: Run | undefined): boolean => run !== undefined && isStarted(run)
  return refs.filter(ref => ref !== undefined).filter(ref => !hasStarted(runs.get(ref)))
}

async function takeUp(services: AdoptionServices, ref: RunRef, session: Session): Promise<void> {
  await untilRequested(session)
  // A start in place writes its card, with the note and the revision, before its operation ends.
  await services.operations.settled(session.id)
  if (await lookUp(services, ref, true)) follow(services, session)
}
