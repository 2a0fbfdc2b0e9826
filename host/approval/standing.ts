/** Decides whether a named review still authorizes anything. */
import type { Standing } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import type { Review } from '../dsh/port.ts'
import { withRevision } from '../plan/plans.ts'
import { type Proof, proofOf } from '../plan/proof.ts'
import { revisionOf } from '../revision/markup.ts'
import { pendingOf } from '../runs/model/attempts.ts'
import type { Run } from '../runs/model/run.ts'
import { firstRunOf } from '../runs/start/compose.ts'
import { isOutdated } from '../runs/start/handoff.ts'
import { deliveredTarget } from '../runs/start/target.ts'
import type { Subject } from '../session/subject.ts'
import type { ApprovalServices } from './services.ts'

/** `Grounded` is the contract's `Standing`, with the grounds that the host acts on. */
export type Grounded =
  | (Standing & { state: 'pending'; grounds: Review })
  | (Standing & { state: 'reopenable'; grounds?: undefined })
  | (Standing & { state: 'stalled' | 'uncertain'; grounds: Run })
  | (Standing & { state: 'executed'; grounds: Proof })

/** Returns the same plan with the text of a stored revision, if one is named. */
export function revisedSubject(
  { revisions }: Pick<ApprovalServices, 'revisions'>,
  subject: Subject,
  hash: string | undefined,
): Subject {
  if (hash === undefined) return subject
  const revision = revisionOf(revisions, subject)
  if (revision?.hash !== hash) throw new Refusal('revision-changed')
  return { ...subject, plan: withRevision(subject.plan, revision.text) }
}

export function provenRun({ session, plan }: Subject): Proof | undefined {
  return proofOf(session.entries(), plan, session.running() && !session.inPlanMode())
}

const executed = (grounds: Proof): Grounded => ({ state: 'executed', sessionId: grounds.sessionId, grounds })

export async function standingOf(
  services: Pick<ApprovalServices, 'dsh' | 'runs'>,
  subject: Subject,
): Promise<Grounded> {
  const { session, plan } = subject
  const review = await session.review()
  const entries = session.entries()
  if (entries.findLast(entry => entry.type === 'plan')?.seq !== plan.seq) throw new Refusal('plan-changed')
  if (review) return { state: 'pending', grounds: review }

  const proof = provenRun(subject)
  if (proof) return executed(proof)
  return standingByRecord(services, subject)
}

/** Works out the standing from the stored run, for a plan whose own session's log does not show that it ran. */
async function standingByRecord(
  services: Pick<ApprovalServices, 'dsh' | 'runs'>,
  { session, plan }: Subject,
): Promise<Grounded> {
  const { dsh, runs } = services
  const ref = firstRunOf(plan)
  const run = runs.get(ref)
  const reopenable: Grounded = { state: 'reopenable', turnRunning: session.running() }
  if (!run) {
    const sessionId = await deliveredTarget(dsh, { ...plan, ref }, { position: 0, number: 0 })
    if (sessionId !== undefined) return executed({ sessionId })
    if (!runs.damage && runs.damageOf(ref)) throw new Refusal('receipt-unreadable')
    return reopenable
  }

  const { sessionId, request, note } = run.attempts[0]!
  const handoff = run.attempts.length === 1 ? pendingOf(run)?.handoff : undefined
  if (!handoff) return executed({ sessionId, request, note })
  if (handoff.state !== 'stalled') return { state: 'uncertain', sessionId, grounds: run }
  // Only a message known to be undelivered may give way to a new one.
  if (isOutdated(session, run, handoff)) return reopenable
  return {
    state: 'stalled',
    failure: { ...(handoff.failure ?? { code: 'interrupted' }), retryable: true },
    grounds: run,
  }
}

export function unsettledRunIn(standing: Grounded): Run | undefined {
  return standing.state === 'stalled' || standing.state === 'uncertain' ? standing.grounds : undefined
}

/** Returns the live review, or undefined for a plan that can run without one. Every other standing is refused. */
export function authorize(
  { unmigrated }: Pick<ApprovalServices, 'unmigrated'>,
  standing: Grounded,
): Review | undefined {
  switch (standing.state) {
    case 'pending':
      return standing.grounds
    case 'executed':
      throw new Refusal('already-handled', { sessionId: standing.sessionId })
    case 'stalled':
      throw new Refusal('handoff-unfinished', { retryable: true })
    case 'uncertain':
      throw new Refusal('delivery-uncertain', { sessionId: standing.sessionId, retryable: true })
    case 'reopenable':
      if (unmigrated) throw new Refusal('storage-damaged', unmigrated)
      if (standing.turnRunning) throw new Refusal('turn-running')
      return undefined
  }
}

/** Returns what to tell a request whose review someone else answered first. */
export async function lostRace(services: Pick<ApprovalServices, 'dsh' | 'runs'>, subject: Subject): Promise<Refusal> {
  const standing = await standingOf(services, subject)
  return standing.state === 'executed'
    ? new Refusal('already-handled', { sessionId: standing.sessionId })
    : new Refusal('review-closed')
}
