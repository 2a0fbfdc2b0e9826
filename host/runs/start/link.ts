/**
 * This file handles what follows an attempt's arrival: its title and goal, the cards in both sessions, and the end of
 * the run that it replaces.
 */
import { type Failure, type RunRef, writeCard } from '../../contract.ts'
import { refuseIf } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import { placedTitle } from '../../plan/phases/division.ts'
import { phaseSessionTitle } from '../../plan/phases/session-title.ts'
import { cardsIn } from '../../plan/plans.ts'
import { openSession } from '../../session/subject.ts'
import type { PlanLock } from '../engine/engine.ts'
import { endRun } from '../executor/ending.ts'
import { objectiveOf } from '../executor/goal.ts'
import { attemptIn } from '../model/attempts.ts'
import { type Attempt, isOver, type Run, takesReports } from '../model/run.ts'
import { observe } from '../observation/observe.ts'
import type { StartServices } from './services.ts'
import { SideSteps } from './side-steps.ts'
import { deliveryIdOf } from './target.ts'

export const sessionTitle = ({ title, ref }: Run, { handoff, number }: Pick<Attempt, 'handoff' | 'number'>): string =>
  handoff?.phase ? phaseSessionTitle(placedTitle(handoff.phase), title, number, ref.number) : title

/**
 * Links the two sessions, and is safe to repeat. Until the cards are on disk the attempt keeps its hand-off, and its
 * run is never evicted.
 */
export async function link(
  services: StartServices,
  lock: PlanLock,
  planner: Session,
  executor: Session,
  ref: RunRef,
): Promise<Failure[]> {
  const { dsh, runs, engine } = services
  const run = runs.get(ref)!
  const attempt = attemptIn(run, executor.id)!
  const { review, title, plan, setup } = run
  const { note, model = setup.model, modelName, request = '', handoff } = attempt
  const { planAt, wordsAt, phase, brief, claim } = handoff!
  const hasGoal = setup.pausedGoal && !phase
  const start = { review, title, sessionId: executor.id, note, language: setup.language }
  const isFirst = attempt === run.attempts[0]
  const steps = new SideSteps(dsh)
  engine.dispatch(ref, observe(run, attempt, executor))

  if (!cardsIn(executor.entries()).some(card => card.kind === 'received')) {
    const received = writeCard({
      kind: 'received',
      ...start,
      deliveryId: deliveryIdOf(run, attempt),
      planAt,
      wordsAt,
      brief,
      run: ref,
      phase,
      checked: phase ? undefined : takesReports(run, attempt.position),
    })
    await steps.try('title-failed', () => executor.rename(sessionTitle(run, attempt)))
    if (hasGoal) await steps.try('goal-failed', () => executor.storePausedGoal(objectiveOf(run, attempt)))
    await steps.try('link-failed', () => executor.addCard(received))
  }
  await steps.try('link-failed', async () => {
    for (const { id, text } of planner.queued()) {
      if (claim?.queued.some(carried => carried.id === id && carried.text === text)) planner.withdraw(id)
    }
    if (
      isFirst &&
      !cardsIn(planner.entries()).some(card => card.kind === 'started' && card.sessionId === executor.id)
    ) {
      const particular = {
        revision: run.revised && claim ? plan : undefined,
        phases: phase?.count,
        run: claim ? undefined : ref,
      }
      planner.addCard(
        writeCard({ kind: 'started', ...start, route: 'fresh', model, modelName, request, ...particular }),
      )
    }
    const replaced = isFirst && ref.number > 0 ? runs.get({ ...ref, number: ref.number - 1 }) : undefined
    if (replaced && !isOver(replaced)) await endRun(services, replaced.ref, lock)
    await Promise.all([isFirst && planner.flush(), executor.flush()])
    engine.dispatch(ref, { type: 'linked', sessionId: executor.id, hasGoal })
  })
  await steps.try('run-failed', () => engine.saved(ref))
  return steps.failures
}

/** This step links an attempt whose cards a crash or a failure kept from being written. */
export async function linkLater(
  services: StartServices,
  lock: PlanLock,
  { ref }: Run,
  { sessionId }: Attempt,
): Promise<void> {
  const { dsh, engine } = services
  const executor = await dsh.open(sessionId)
  if (!executor) return engine.dispatch(ref, { type: 'linked', sessionId })
  const failures = await link(services, lock, await openSession(dsh, ref.sessionId), executor, ref)
  refuseIf(failures.find(({ code }) => code === 'link-failed'))
}
