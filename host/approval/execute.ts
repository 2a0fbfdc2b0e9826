/**
 * Handles the requests to execute, retry or compact. Each is an operation on the planner's session, and those run one
 * at a time.
 */
import type { CompactionMode, ExecuteRequest, Execution, ReviewRef } from '../contract.ts'
import { failureOf, Refusal } from '../contract/refusal.ts'
import type { Review } from '../dsh/port.ts'
import { digestOf } from '../hash.ts'
import { safeguardsOf } from '../plan/phases/safeguards.ts'
import { fileChangeOf } from '../revision/file-change.ts'
import { revisionOf } from '../revision/markup.ts'
import { pendingOf } from '../runs/model/attempts.ts'
import { firstRunOf } from '../runs/start/compose.ts'
import { withdrawDelivery } from '../session/delivery.ts'
import type { Operation } from '../session/operations.ts'
import { requireContinuable, requireFeature, requireNoteFits } from '../session/requirements.ts'
import { namedSubject } from '../session/subject.ts'
import { compactBeforePlan, type Shrinkage } from './compact.ts'
import { retryFresh, runFresh } from './fresh.ts'
import { runInPlace, type Start } from './in-place.ts'
import { remember } from './remember.ts'
import type { ApprovalServices } from './services.ts'
import { authorize, lostRace, revisedSubject, standingOf, unsettledRunIn } from './standing.ts'

export async function execute(services: ApprovalServices, request: ExecuteRequest): Promise<Execution> {
  const { dsh, operations } = services
  requireNoteFits(request.note)
  requireFeature(dsh, 'review')
  if (request.route === 'compact' && operations.wasCancelled(request.requestId))
    throw new Refusal('compaction-cancelled')
  const key = requestKey(request)
  const execution = await operations.run(
    request.review,
    key,
    request.route === 'compact' ? 'compacting' : 'starting',
    operation => begin(services, request, key, operation),
  )
  if (!request.remember) return execution
  try {
    await remember(services, request, request.remember)
    return execution
  } catch (error) {
    return {
      ...execution,
      warnings: [...execution.warnings, { code: 'remember-failed', detail: failureOf(error).detail }],
    }
  }
}

async function begin(
  services: ApprovalServices,
  request: ExecuteRequest,
  key: string,
  operation: Operation,
): Promise<Execution> {
  const subject = await namedSubject(services.dsh, request.review)
  await services.trials.stop(firstRunOf(subject.plan))
  const file = request.fileUnchanged === false ? undefined : await fileChangeOf(services, subject)
  const standing = await standingOf(services, subject)
  if (standing.state === 'executed' && standing.grounds.request === key)
    return { route: request.route, sessionId: standing.sessionId, warnings: [] }
  const unfinished = unsettledRunIn(standing)
  if (unfinished?.attempts[0]?.request === key) return retryFresh(services, subject, unfinished)
  const review = authorize(services, standing)
  if (request.unedited && revisionOf(services.revisions, subject)) throw new Refusal('revision-changed')
  if (file?.state === 'changed' && request.fileUnchanged)
    throw new Refusal('file-changed', { detail: file.saved?.path })
  const start = { ...revisedSubject(services, subject, request.revision), request, key }
  withdrawDelivery(subject.session, subject.plan.deliveryId)

  const execution = await (request.route === 'fresh'
    ? runFresh(services, { ...start, request }, review)
    : request.route === 'compact'
      ? compactThenRun(services, start, review, request, operation)
      : runInPlace(services, start, review))
  await discardStalled(services, subject.session.id)
  if (file?.state !== 'changed') return execution
  return { ...execution, warnings: [...execution.warnings, { code: 'file-passed-over', detail: file.saved?.path }] }
}

/**
 * Digests what a request asks for. The time and the language are left out, since two tabs may differ in those and mean
 * the same.
 */
function requestKey(request: ExecuteRequest): string {
  const particular = request.route === 'fresh' ? request.options : request.route === 'compact' ? request.mode : null
  const division = request.route === 'fresh' && request.phases ? [request.phases, request.automatic ?? false] : []
  const safeguards = safeguardsOf(request, (request.route === 'fresh' && request.phases?.length) || 1)
  return digestOf([
    request.route,
    request.model,
    request.note,
    particular,
    ...(request.revision ? [request.revision] : []),
    ...division,
    ...Object.values(safeguards).filter(Boolean),
  ])
}

async function compactThenRun(
  services: ApprovalServices,
  start: Start,
  review: Review | undefined,
  { mode, orInPlace }: Extract<ExecuteRequest, { route: 'compact' }>,
  operation: Operation,
): Promise<Execution> {
  const { session } = start
  const current = await session.model()
  await requireContinuable(
    services.dsh,
    session,
    start.request.model ?? current,
    current,
    mode === 'summary' ? start.plan : undefined,
  )
  await compactBeforePlan(services, start, review, mode, operation.cancelled).catch((error: unknown) => {
    const { code, noShorter } = failureOf(error)
    if (!orInPlace || !(code === 'nothing-to-compact' || noShorter)) throw error
  })

  const standing = await standingOf(services, start)
  if (operation.cancelled.aborted) throw new Refusal('compaction-cancelled')
  if (review && standing.state !== 'pending') throw await lostRace(services, start)
  operation.stage = 'starting'
  return runInPlace(services, start, authorize(services, standing))
}

/** Once a session's plan has run, its stalled first hand-offs can never be retried. */
async function discardStalled(
  { runs, engine }: Pick<ApprovalServices, 'runs' | 'engine'>,
  sessionId: string,
): Promise<void> {
  const stale = runs.list().filter(run => {
    const handoff = pendingOf(run)?.handoff
    return run.ref.sessionId === sessionId && handoff?.claim && handoff.state === 'stalled'
  })
  await Promise.all(stale.map(({ ref }) => engine.discard(ref)))
}

export function retry(services: ApprovalServices, review: ReviewRef): Promise<Execution> {
  const { dsh, runs, operations } = services
  return operations.run(review, 'retry', 'starting', async () => {
    const subject = await namedSubject(dsh, review)
    const standing = await standingOf(services, subject)
    const unfinished = unsettledRunIn(standing)
    if (unfinished) return retryFresh(services, subject, unfinished)
    if (standing.state === 'executed') {
      const { sessionId } = standing
      if (sessionId === review.sessionId) throw new Refusal('already-handled', { sessionId })
      return { route: 'fresh', sessionId, warnings: [] }
    }
    throw new Refusal(
      standing.state === 'reopenable' && runs.get(firstRunOf(subject.plan)) ? 'new-instructions' : 'nothing-to-retry',
    )
  })
}

export function compactOnly(
  services: Pick<ApprovalServices, 'dsh' | 'runs' | 'compactor' | 'operations'>,
  review: ReviewRef,
  mode: CompactionMode,
  signal: AbortSignal,
): Promise<Shrinkage> {
  return services.operations.run(review, `compact-only:${mode}`, 'compacting', async operation => {
    const subject = await namedSubject(services.dsh, review)
    const live = await subject.session.review()
    if (!live && subject.session.running()) throw new Refusal('compaction-busy')
    return compactBeforePlan(services, subject, live, mode, AbortSignal.any([signal, operation.cancelled]))
  })
}
