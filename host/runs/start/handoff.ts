/** Carries out one attempt's hand-off, once. However that ends, the attempt has either started or can be retried. */
import type { Execution, Failure } from '../../contract.ts'
import { failureOf, orRefuse, Refusal } from '../../contract/refusal.ts'
import type { Dsh, Session } from '../../dsh/port.ts'
import { holdsDelivery, planEntryAt, turnEndedAfter } from '../../plan/plans.ts'
import { wordsDigest } from '../../plan/utterances.ts'
import { BACKGROUND_WORDING } from '../../prompts/runs/background-wording.ts'
import { TRIAL_WORDING } from '../../prompts/runs/trials.ts'
import { UNCOMMITTED_WORDING } from '../../prompts/runs/uncommitted.ts'
import { START_TIMEOUT_MS, until, untilRequested } from '../../session/delivery.ts'
import { nameOfModel } from '../../session/requirements.ts'
import { wordsOf } from '../../session/users-words.ts'
import type { PlanLock } from '../engine/engine.ts'
import type { RunServices } from '../engine/services.ts'
import { isStarted, pendingOf } from '../model/attempts.ts'
import { fixesAt, phaseCount, type Run } from '../model/run.ts'
import { locationOf } from '../model/workplace.ts'
import { knowingFile } from '../observation/plan-file.ts'
import { sessionTitle } from './link.ts'
import type { Order } from './message.ts'
import { requireStartable } from './obstacles.ts'
import type { StartServices } from './services.ts'
import { settle } from './settle.ts'
import { deliveredTarget, deliveryIdOf, freeTarget, targetIdOf } from './target.ts'

const STOP_TIMEOUT_MS = 10_000

/** A claim is how a plan's first attempt takes the plan from the planner. */
export interface Claim {
  /** A review that is still waiting was never claimed, so no executor's session can exist for its plan yet. */
  underReview: boolean
  /** Takes the plan. If someone else was first, this rejects and has stopped nothing. */
  take(): Promise<void>
}

/**
 * Tells whether the user has spoken since approving a plan's first attempt. Once a run has begun, such talk is about
 * something else.
 */
export function isOutdated(planner: Session, { ref }: Run, { claim }: Order['handoff']): boolean {
  const plan = claim && planEntryAt(planner.entries(), ref.planSeq)
  return (
    claim !== undefined && (!plan || wordsDigest(wordsOf(planner.entries(), planner.queued(), plan)) !== claim.words)
  )
}

/** Sends an attempt's first message. A run that has not started is stored here, together with its first attempt. */
export async function handOff(
  services: StartServices,
  lock: PlanLock,
  planner: Session,
  run: Run,
  order: Order,
  claim?: Claim,
): Promise<Execution> {
  const { dsh, runs, engine } = services
  const { ref } = run
  const [modelName] = await Promise.all([
    nameOfModel(dsh, order.model),
    requireStartable(services, planner, run, order.model),
  ])
  const target = await targetFor(services, run, order, claim)
  // The run quotes the user's words, so the planner's log of them must survive a crash too.
  if (claim) await orRefuse('storage-failed', () => planner.flush())
  // An attempt is stored as watched, so that a crash before its first tool call does not cost it its checkpoints.
  const checkpoints = target.delivered ? undefined : { spans: [] }
  const attempt = { ...order, modelName, sessionId: target.sessionId, checkpoints }
  const draft = isStarted(run) ? undefined : await knowingFile(planner, run)
  const isNewPhase = order.position >= phaseCount(runs.get(ref) ?? run)
  const fixes = isNewPhase ? fixesAt(run, order.position) : undefined
  const ordered = await engine.dispatch(ref, { type: 'ordered', attempt, draft, fixes }, lock)
  await claim?.take().catch(async (error: unknown) => {
    await engine.discard(ref)
    throw error
  })
  if (target.delivered) return settle(services, lock, planner, ordered, { code: 'interrupted' })

  let neverSent = true
  let failure: Failure = { code: 'delivery-failed' }
  try {
    const session = await prepareTarget(services, lock, planner, ordered, order, target)
    // Nothing may be awaited between here and the send, since DSH offers a blank session to whoever asks for a new one.
    if (isOutdated(planner, run, order.handoff)) throw new Refusal('new-instructions')
    if (run.setup.permission) session.setPermission(run.setup.permission)
    neverSent = false
    await deliver(dsh, session, run, order)
  } catch (error) {
    failure = failureOf(error, neverSent ? 'create-failed' : 'delivery-failed')
  }
  return settle(services, lock, planner, runs.get(ref)!, failure, neverSent)
}

interface Target {
  sessionId: string
  exists: boolean
  delivered?: boolean
}

async function targetFor(
  { dsh, runs }: Pick<RunServices, 'dsh' | 'runs'>,
  run: Run,
  order: Order,
  claim: Claim | undefined,
): Promise<Target> {
  const first = { sessionId: targetIdOf(run, order, 0), exists: false }
  if (claim?.underReview) return first
  const stalled = pendingOf(runs.get(run.ref) ?? run)
  if (stalled?.position === order.position && stalled.number === order.number)
    return freeTarget(dsh, run, order, stalled.sessionId)
  if (!(await dsh.open(first.sessionId))) return first
  // A session may hold the message without the run knowing, if the run's record was lost or put back from a copy.
  const sessionId = await deliveredTarget(dsh, run, order)
  return sessionId === undefined ? freeTarget(dsh, run, order) : { sessionId, exists: true, delivered: true }
}

async function prepareTarget(
  { dsh, engine }: Pick<RunServices, 'dsh' | 'engine'>,
  lock: PlanLock,
  planner: Session,
  run: Run,
  order: Order,
  { sessionId, exists }: Target,
): Promise<Session> {
  const { preset } = run.setup
  const location = locationOf(run, order)
  if (order.handoff.claim) await stopPlanning(planner, run.ref.planSeq)
  const session = await orRefuse('create-failed', async () => {
    const left = exists ? await dsh.open(sessionId) : undefined
    // If asked to create a session that has had a turn, DSH would make a twin beside it.
    return left && turnEndedAfter(left.entries(), -1) ? left : dsh.create({ sessionId, location, preset })
  })
  if (session.id !== sessionId) await engine.dispatch(run.ref, { type: 'retargeted', sessionId: session.id }, lock)
  await orRefuse('model-unavailable', () => session.selectModel(order.model))
  return session
}

/** Stops only the turn that raised the review. Later work in the planner is not ours to cancel. */
async function stopPlanning(planner: Session, planSeq: number): Promise<void> {
  const stopped = (): boolean => !planner.running() || turnEndedAfter(planner.entries(), planSeq)
  if (stopped()) return
  await orRefuse('stop-failed', () => planner.stop())
  if (!(await until(planner, stopped, STOP_TIMEOUT_MS))) throw new Refusal('stop-failed')
}

/** A run's very first attempt has no earlier work to hear of. */
function summaryOfBackground({ setup }: Run, { position, number }: Order): string {
  if (position + number > 0) return BACKGROUND_WORDING[setup.language].summary
  return (setup.failedTrials ? TRIAL_WORDING : UNCOMMITTED_WORDING)[setup.language].summary
}

async function deliver(dsh: Dsh, target: Session, run: Run, order: Order): Promise<void> {
  const deliveryId = deliveryIdOf(run, order)
  const { text, background } = order.handoff
  const summary = summaryOfBackground(run, order)
  const follower = background === undefined ? undefined : { text: background, summary }
  await target.send({ deliveryId, text, images: run.setup.images, follower })
  // The session is named before the message is logged, so that DSH spends no request on a title. `link` reports a failure.
  await target
    .rename(sessionTitle(run, order))
    .catch((error: unknown) => dsh.warn(`could not title ${target.id}: ${String(error)}`))
  const logged = (): boolean => holdsDelivery(target.entries(), deliveryId)
  await until(target, () => logged() || !target.running(), START_TIMEOUT_MS)
  if (logged()) await untilRequested(target)
}
