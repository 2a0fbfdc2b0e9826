/**
 * The one loop: after any event, save the run and take its next step. Every attempt starts under the lock that is held
 * here.
 */
import { isDeepStrictEqual } from 'node:util'
import type { RunRef } from '../../contract.ts'
import { failureOf, Refusal } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import type { Services } from '../../services.ts'
import { openSession } from '../../session/subject.ts'
import { latestPlan } from '../../plan/plans.ts'
import { proofOf } from '../../plan/proof.ts'
import { findRun } from '../adoption/find.ts'
import { closeGoal } from '../executor/goal.ts'
import { inspect } from '../start/handoff.ts'
import { link } from '../start/link.ts'
import { sendOn } from '../executor/nudge.ts'
import { observe, observeAll } from '../observation/observe.ts'
import { nextStep, pendingOf, type Run, type Step } from '../model/run.ts'
import { startAttempt } from '../start/attempt.ts'
import { runKey } from './store.ts'
import { lookAtFile } from '../observation/plan-file.ts'
import { finishUndo } from '../files/write-undo.ts'

/** One for all the runs of a plan, since starting it again ends the run before. */
const lockOf = ({ sessionId, planSeq }: RunRef): string => `${sessionId}#${planSeq}`

/** Does something to a run, while nothing else does. Whatever comes of it, the run then goes on as far as it can. */
export function act<T>(services: Services, ref: RunRef, work: () => Promise<T>): Promise<T> {
  return services.driving.locks.hold(lockOf(ref), work).finally(() => void drive(services, ref))
}

/** Never rejects: nobody may be there to hear, so a failure is kept in the run, shown, and tried again for a while. */
export function drive(services: Services, ref: RunRef): Promise<void> {
  const { dsh, runs, driving } = services
  return driving.once(runKey(ref), lockOf(ref), async () => {
    try {
      await advance(services, ref)
      runs.note(ref, { type: 'unhindered' })
    } catch (error) {
      const failure = failureOf(error)
      dsh.warn(`a run of session ${ref.sessionId} could not go on: ${failure.code} ${failure.detail ?? ''}`)
      runs.note(ref, { type: 'hindered', failure, at: Date.now() })
      const retryAt = runs.get(ref)?.trouble?.retryAt
      if (retryAt) driving.later(runKey(ref), retryAt, () => void drive(services, ref))
    }
  })
}

async function advance(services: Services, ref: RunRef): Promise<void> {
  const { runs, driving } = services
  for (;;) {
    await runs.save(ref)
    const run = runs.get(ref)
    if (!run) return
    if (driving.stopped || !(await take(services, run, nextStep(run)))) return
  }
}

/** False if the run rests or waits. */
async function take(services: Services, run: Run, step: Step): Promise<boolean> {
  const { dsh, runs } = services
  const planner = (): Promise<Session> => openSession(dsh, run.ref.sessionId)
  switch (step.kind) {
    case 'inspect':
      if (await wasNeverClaimed(await planner(), run)) await runs.discard(run.ref)
      else await inspect(services, await planner(), run)
      return true
    case 'undo':
      await finishUndo(services, run.ref)
      return true
    case 'link': {
      const { sessionId } = step.attempt
      const target = await dsh.open(sessionId)
      if (!target) return runs.note(run.ref, { type: 'linked', sessionId })
      const failure = (await link(services, await planner(), target, run.ref)).find(
        ({ code }) => code === 'link-failed',
      )
      if (failure) throw new Refusal(failure.code, failure)
      return true
    }
    case 'close-goal':
      await closeGoal(services, run, step.attempt)
      return true
    case 'start': {
      const session = await planner()
      // An executor may have stirred, or the switch been turned, while the planner was opened.
      const current = await refreshed(services, run)
      if (!isDeepStrictEqual(nextStep(current), step)) return true
      await startAttempt(services, session, { run: current }, { slot: step.slot, model: step.model }).catch(
        (error: unknown) => {
          // A hand-off that stalled waits for Retry, and its phase says why.
          if (!pendingOf(runs.get(run.ref)!)) throw error
        },
      )
      return true
    }
    case 'nudge': {
      const { attempt, stall } = step
      if (stall.nudge === 'outage' && stall.at > Date.now()) {
        services.driving.later(runKey(run.ref), stall.at, () => void drive(services, run.ref))
        return false
      }
      const session = await openSession(dsh, attempt.sessionId)
      // The user may have been quicker.
      runs.note(run.ref, observe(run, attempt, session))
      const current = runs.get(run.ref)
      if (current && isDeepStrictEqual(nextStep(current), step))
        await sendOn(services, current, attempt, session, stall.nudge)
      return true
    }
    default:
      return false
  }
}

/**
 * A plan's first attempt is stored before it claims the review, so the claim may never have been made, or been lost.
 */
async function wasNeverClaimed(planner: Session, run: Run): Promise<boolean> {
  if (!pendingOf(run)?.handoff.claim) return false
  const review = await planner.review()
  const plan = latestPlan(planner.id, planner.entries())
  if (plan?.seq !== run.ref.planSeq) return false
  return (
    review !== undefined ||
    proofOf(planner.entries(), plan, planner.running() && !planner.inPlanMode())?.sessionId === planner.id
  )
}

/**
 * The run after a look at the plan's file, and at each session that may have moved unseen, as before a restart. See
 * `observeAll` for `awake`.
 */
export async function refreshed(services: Services, run: Run, awake?: string): Promise<Run> {
  const { dsh, runs } = services
  // One that is not stored has only just been read.
  if (runs.get(run.ref)?.route !== run.route) return run
  const current = (): Run => runs.get(run.ref) ?? run
  await observeAll(dsh, current, event => runs.note(run.ref, event), awake)
  const isNews = await lookAtFile(services, current())
  if ((isNews || runs.isUnsaved(run.ref)) && !current().trouble) void drive(services, run.ref)
  return current()
}

/**
 * For a page. A message that may have arrived is looked for first, so that its phase is not shown as failed meanwhile.
 */
export async function toShow(services: Services, run: Run, sessionId?: string): Promise<Run> {
  if (nextStep(run).kind === 'inspect' && !run.trouble) await drive(services, run.ref)
  return refreshed(services, run, sessionId)
}

/** Stores a run that has begun in place. */
export async function takeIn(services: Services, ref: RunRef): Promise<void> {
  await findRun(services, ref, true)
  await drive(services, ref)
}
