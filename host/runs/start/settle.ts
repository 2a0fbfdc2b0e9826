/** Decides how a hand-off has ended, by what its session holds and not by what the steps reported. */
import { type Execution, type Failure, writeCard } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Dsh, Session } from '../../dsh/port.ts'
import { cardsIn, entriesAfter, latestPlan, turnEndedAfter } from '../../plan/plans.ts'
import { proofOf } from '../../plan/proof.ts'
import { openSession } from '../../session/subject.ts'
import type { PlanLock } from '../engine/engine.ts'
import { pendingOf } from '../model/attempts.ts'
import type { Run } from '../model/run.ts'
import { link } from './link.ts'
import type { StartServices } from './services.ts'
import { SideSteps } from './side-steps.ts'
import { inspectTarget } from './target.ts'

/** Settles the pending hand-off. If the session does not hold the message, this rejects with `failure`. */
export async function settle(
  services: StartServices,
  lock: PlanLock,
  planner: Session,
  run: Run,
  failure: Failure,
  neverSent: boolean = false,
): Promise<Execution> {
  const { dsh, engine } = services
  const { ref, review, title } = run
  const attempt = pendingOf(run)!
  const found = await inspectTarget(dsh, run, attempt, neverSent)
  if (found.state === 'delivered') {
    engine.dispatch(ref, { type: 'delivered' })
    return {
      route: 'fresh',
      sessionId: attempt.sessionId,
      warnings: await link(services, lock, planner, found.target, ref),
    }
  }

  const uncertain = found.state === 'unknown'
  const reason: Failure = uncertain
    ? { code: 'delivery-uncertain', detail: found.detail, sessionId: attempt.sessionId, retryable: true }
    : { ...failure, retryable: failure.code !== 'new-instructions' }
  // The reason matters more to the user than a second failure while recording it, so a second failure is only logged.
  const steps = new SideSteps(dsh)
  if (found.state === 'blank') await steps.try('internal', () => leaveBlank(dsh, found.target, run))
  engine.dispatch(ref, {
    type: 'undelivered',
    state: uncertain ? 'uncertain' : 'stalled',
    failure: { code: reason.code, detail: reason.detail },
  })
  await steps.try('storage-failed', () => engine.saved(ref))
  await steps.try('link-failed', async () => {
    // A later attempt is retried from the Plan tab.
    if (!attempt.handoff.claim || cardsIn(entriesAfter(planner.entries(), ref.planSeq)).at(-1)?.kind === 'stalled')
      return
    planner.addCard(writeCard({ kind: 'stalled', review, title, failure: reason }))
    await planner.flush()
  })
  throw new Refusal(reason.code, reason)
}

/** DSH hands a session with no turn to whoever asks for a new one. A session with a turn is listed, and needs a card. */
async function leaveBlank(dsh: Dsh, target: Session, { review, title }: Run): Promise<void> {
  const permission = dsh.defaultPermission()
  if (permission) target.setPermission(permission)
  if (turnEndedAfter(target.entries(), -1) && cardsIn(target.entries()).length === 0) {
    target.addCard(writeCard({ kind: 'undelivered', review, title }))
  }
  await target.flush()
}

/**
 * Looks for a message that may have arrived. If it surely has not, the attempt has stalled and the result is undefined.
 */
export async function inspect(
  services: StartServices,
  lock: PlanLock,
  planner: Session,
  run: Run,
): Promise<Execution | undefined> {
  const { state, failure } = pendingOf(run)!.handoff
  if (state === 'stalled') return undefined
  const reason: Failure = failure && failure.code !== 'delivery-uncertain' ? failure : { code: 'interrupted' }
  return settle(services, lock, planner, run, reason).catch((error: unknown) => {
    if (pendingOf(services.runs.get(run.ref)!)?.handoff.state === 'stalled') return undefined
    throw error
  })
}

/** This is the step that settles a hand-off which a crash or a failure left in doubt. */
export async function settleDoubt(services: StartServices, lock: PlanLock, run: Run): Promise<void> {
  const planner = await openSession(services.dsh, run.ref.sessionId)
  if (await wasNeverClaimed(planner, run)) await services.engine.discard(run.ref)
  else await inspect(services, lock, planner, run)
}

/** A plan's first attempt is stored before it claims the review, so the claim may never have been made, or been lost. */
async function wasNeverClaimed(planner: Session, run: Run): Promise<boolean> {
  if (!pendingOf(run)?.handoff.claim) return false
  const review = await planner.review()
  const plan = latestPlan(planner.id, planner.entries())
  if (plan?.seq !== run.ref.planSeq) return false
  const proof = proofOf(planner.entries(), plan, planner.running() && !planner.inPlanMode())
  return review !== undefined || proof?.sessionId === planner.id
}
