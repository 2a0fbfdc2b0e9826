/** Compacts the history before a plan, without approving the plan. */
import type { CompactionMode } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import type { Review } from '../dsh/port.ts'
import { type Plan, reviewIsOver } from '../plan/plans.ts'
import { requireFeature } from '../session/requirements.ts'
import type { Subject } from '../session/subject.ts'
import type { ApprovalServices } from './services.ts'
import { lostRace } from './standing.ts'

/** A shrinkage counts the tokens of the history before the plan. */
export interface Shrinkage {
  before: number
  after: number
}

export async function compactBeforePlan(
  services: Pick<ApprovalServices, 'dsh' | 'runs' | 'compactor'>,
  subject: Subject,
  review: Review | undefined,
  mode: CompactionMode,
  cancelled: AbortSignal,
): Promise<Shrinkage> {
  const { session, plan } = subject
  if (mode === 'summary' && !session.canSummarize()) throw new Refusal('compaction-unavailable')

  const compact = async (interrupted: AbortSignal): Promise<Shrinkage> => {
    const signal = AbortSignal.any([cancelled, interrupted])
    try {
      signal.throwIfAborted()
      return await (mode === 'summary' ? summarize(subject, signal) : hide(services, subject, signal))
    } catch (error) {
      throw signal.aborted ? new Refusal('compaction-cancelled') : error
    }
  }
  if (!review) return session.inEmptyTurn(compact)

  // A summary takes too long to hold the review for, so an answer to the card cancels it instead.
  const answered = new AbortController()
  const unwatch = session.watch(() => {
    if (reviewIsOver(session.entries(), plan)) answered.abort()
  })
  try {
    return await (mode === 'summary' ? compact(answered.signal) : review.hold(() => compact(answered.signal)))
  } catch (error) {
    throw answered.signal.aborted ? await lostRace(services, subject) : error
  } finally {
    unwatch()
  }
}

async function summarize({ session, plan }: Subject, signal: AbortSignal): Promise<Shrinkage> {
  const before = await session.contextSize(plan)
  await session.summarizeBefore(plan, signal)
  return { before: before.beforePlan, after: (await session.contextSize(plan)).beforePlan }
}

export async function hide(
  { dsh, compactor }: Pick<ApprovalServices, 'dsh' | 'compactor'>,
  { session, plan }: Subject,
  signal?: AbortSignal,
): Promise<Shrinkage> {
  requireFeature(dsh, 'instant')
  const { before, after } = await compactor.instant(session, instantTarget(plan), { write: true, signal })
  if (after === before) throw new Refusal('nothing-to-compact')
  await session.flush()
  return { before, after }
}

/** A plan that no call submitted has all of the history before it. */
export function instantTarget({ plan, origin, rootCallId }: Plan): { plan: string; rootCallId?: string } {
  return origin.kind === 'review' ? { plan, rootCallId } : { plan }
}
