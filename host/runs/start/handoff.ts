/**
 * Carries out one attempt, once. Every way out leaves it either started or retryable. Call these with the plan's lock.
 */
import { type Execution, type Failure, writeCard } from '../../contract.ts'
import { failureOf, orRefuse, Refusal } from '../../contract/refusal.ts'
import type { Dsh, Session } from '../../dsh/port.ts'
import { nameOfModel } from '../../session/requirements.ts'
import { START_TIMEOUT_MS, until, untilRequested } from '../../session/delivery.ts'
import type { Services } from '../../services.ts'
import { cardsIn, entriesAfter, holdsDelivery, planEntryAt, turnEndedAfter } from '../../plan/plans.ts'
import { BACKGROUND_WORDING } from '../../prompts/runs/background-wording.ts'
import { wordsDigest, wordsOf } from '../../plan/utterances.ts'
import { link, sessionTitle } from './link.ts'
import type { Order } from './message.ts'
import { requireStartable } from './obstacles.ts'
import { isStarted, pendingOf, type Run } from '../model/run.ts'
import { SideSteps } from './side-steps.ts'
import { deliveredTarget, deliveryIdOf, freeTarget, inspectTarget, targetIdOf } from './target.ts'
import { knowingFile } from '../observation/plan-file.ts'

export const STOP_TIMEOUT_MS = 10_000

/** How a plan's first attempt takes it from the planner. */
export interface Claim {
  /** A review that is still waiting was never claimed, so its plan has had no target yet. */
  underReview: boolean
  /** Rejects, having stopped nothing, if someone else was first. */
  take(): Promise<void>
}

/**
 * Whether the user has spoken since approving a plan's first attempt. Once a run has begun, such talk is about
 * something else.
 */
export function isOutdated(planner: Session, { ref }: Run, { claim }: Order['handoff']): boolean {
  const plan = claim && planEntryAt(planner.entries(), ref.planSeq)
  return (
    claim !== undefined && (!plan || wordsDigest(wordsOf(planner.entries(), planner.queued(), plan)) !== claim.words)
  )
}

/** A run that has not started is stored here, with its first attempt. */
export async function handOff(
  services: Services,
  planner: Session,
  run: Run,
  order: Order,
  claim?: Claim,
): Promise<Execution> {
  const { dsh, runs } = services
  const { ref } = run
  const [modelName] = await Promise.all([
    nameOfModel(dsh, order.model),
    requireStartable(services, planner, run, order.model),
  ])
  const target = await targetFor(services, run, order, claim)
  // What the run says that the user said must survive a crash too.
  if (claim) await orRefuse('storage-failed', () => planner.flush())
  const attempt = { ...order, modelName, sessionId: target.sessionId, summaries: [] }
  const ordered = await runs.commit(
    ref,
    { type: 'ordered', attempt },
    isStarted(run) ? undefined : await knowingFile(planner, run),
  )
  await claim?.take().catch(async (error: unknown) => {
    await runs.discard(ref)
    throw error
  })
  if (target.delivered) return settle(services, planner, ordered, { code: 'interrupted' })

  let neverSent = true
  let failure: Failure = { code: 'delivery-failed' }
  try {
    const session = await prepareTarget(services, planner, ordered, order, target)
    // From here to the send nothing waits: DSH offers a blank session to whoever asks for a new one.
    if (isOutdated(planner, run, order.handoff)) throw new Refusal('new-instructions')
    if (run.setup.permission) session.setPermission(run.setup.permission)
    neverSent = false
    await deliver(dsh, session, run, order)
  } catch (error) {
    failure = failureOf(error, neverSent ? 'create-failed' : 'delivery-failed')
  }
  return settle(services, planner, runs.get(ref)!, failure, neverSent)
}

interface Target {
  sessionId: string
  exists: boolean
  delivered?: boolean
}

async function targetFor({ dsh, runs }: Services, run: Run, order: Order, claim: Claim | undefined): Promise<Target> {
  const first = { sessionId: targetIdOf(run, order, 0), exists: false }
  if (claim?.underReview) return first
  const stalled = pendingOf(runs.get(run.ref) ?? run)
  if (stalled?.position === order.position && stalled.number === order.number)
    return freeTarget(dsh, run, order, stalled.sessionId)
  if (!(await dsh.open(first.sessionId))) return first
  // A session that holds the message, and that the run does not know: its record was lost, or put back from a copy.
  const sessionId = await deliveredTarget(dsh, run, order)
  return sessionId === undefined ? freeTarget(dsh, run, order) : { sessionId, exists: true, delivered: true }
}

async function prepareTarget(
  { dsh, runs }: Services,
  planner: Session,
  run: Run,
  order: Order,
  { sessionId, exists }: Target,
): Promise<Session> {
  const { location, preset } = run.setup
  if (order.handoff.claim) await stopPlanning(planner, run.ref.planSeq)
  const session = await orRefuse('create-failed', async () => {
    const left = exists ? await dsh.open(sessionId) : undefined
    // DSH would not create one that has begun a turn again, but make a twin beside it.
    return left && turnEndedAfter(left.entries(), -1) ? left : dsh.create({ sessionId, location, preset })
  })
  if (session.id !== sessionId) await runs.commit(run.ref, { type: 'retargeted', sessionId: session.id })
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

async function deliver(dsh: Dsh, target: Session, run: Run, order: Order): Promise<void> {
  const deliveryId = deliveryIdOf(run, order)
  const { text, background } = order.handoff
  const { summary } = BACKGROUND_WORDING[run.setup.language]
  const follower = background === undefined ? undefined : { text: background, summary }
  await target.send({ deliveryId, text, images: run.setup.images, follower })
  // Named before the message is logged, so that DSH spends no request on a title. `link` reports a failure.
  await target
    .rename(sessionTitle(run, order))
    .catch((error: unknown) => dsh.warn(`could not title ${target.id}: ${String(error)}`))
  const logged = (): boolean => holdsDelivery(target.entries(), deliveryId)
  await until(target, () => logged() || !target.running(), START_TIMEOUT_MS)
  if (logged()) await untilRequested(target)
}

/**
 * Goes by what the pending attempt's session holds, not by what the steps reported. `failure` is the reason if it holds
 * nothing.
 */
export async function settle(
  services: Services,
  planner: Session,
  run: Run,
  failure: Failure,
  neverSent: boolean = false,
): Promise<Execution> {
  const { dsh, runs } = services
  const { ref, review, title } = run
  const attempt = pendingOf(run)!
  const found = await inspectTarget(dsh, run, attempt, neverSent)
  if (found.state === 'delivered') {
    runs.note(ref, { type: 'delivered' })
    return { route: 'fresh', sessionId: attempt.sessionId, warnings: await link(services, planner, found.target, ref) }
  }

  const uncertain = found.state === 'unknown'
  const reason: Failure = uncertain
    ? { code: 'delivery-uncertain', detail: found.detail, sessionId: attempt.sessionId, retryable: true }
    : { ...failure, retryable: failure.code !== 'new-instructions' }
  // The reason matters more to the user than a second failure while recording it, so that one goes to the log.
  const steps = new SideSteps(dsh)
  if (found.state === 'blank') await steps.try('internal', () => leaveBlank(dsh, found.target, run))
  runs.note(ref, {
    type: 'undelivered',
    state: uncertain ? 'uncertain' : 'stalled',
    failure: { code: reason.code, detail: reason.detail },
  })
  await steps.try('storage-failed', () => runs.save(ref))
  await steps.try('link-failed', async () => {
    // A later attempt is retried from the Plan tab.
    if (!attempt.handoff.claim || cardsIn(entriesAfter(planner.entries(), ref.planSeq)).at(-1)?.kind === 'stalled')
      return
    planner.addCard(writeCard({ kind: 'stalled', review, title, failure: reason }))
    await planner.flush()
  })
  throw new Refusal(reason.code, reason)
}

/** Without a turn DSH hands it to whoever asks for a new session. With one it is listed, and must explain itself. */
async function leaveBlank(dsh: Dsh, target: Session, { review, title }: Run): Promise<void> {
  const permission = dsh.defaultPermission()
  if (permission) target.setPermission(permission)
  if (turnEndedAfter(target.entries(), -1) && cardsIn(target.entries()).length === 0) {
    target.addCard(writeCard({ kind: 'undelivered', review, title }))
  }
  await target.flush()
}

/** Looks for a message that may have arrived. Undefined if it surely has not, and its attempt has then stalled. */
export async function inspect(services: Services, planner: Session, run: Run): Promise<Execution | undefined> {
  const { state, failure } = pendingOf(run)!.handoff
  if (state === 'stalled') return undefined
  const reason: Failure = failure && failure.code !== 'delivery-uncertain' ? failure : { code: 'interrupted' }
  return settle(services, planner, run, reason).catch((error: unknown) => {
    if (pendingOf(services.runs.get(run.ref)!)?.handoff.state === 'stalled') return undefined
    throw error
  })
}
